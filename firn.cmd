@echo off
rem Runs Firn on Windows. In a project that `firn init` wrote, that is the program in .mvn\firn.jar, whose libraries
rem Maven fetches when pom.xml has changed. In Firn's own checkout it is target\firn.jar, which `mvn package` builds.
setlocal
set "FIRN_JAVA=java"
if defined JAVA_HOME set "FIRN_JAVA=%JAVA_HOME%\bin\java"
rem Snowflake's driver would otherwise probe cloud metadata addresses and load a native library of its own.
set SNOWFLAKE_DISABLE_PLATFORM_DETECTION=true
set SNOWFLAKE_DISABLE_MINICORE=true

set "FIRN_CLASSES=%~dp0.mvn\firn.jar;%~dp0target\lib\*"
if exist "%~dp0.mvn\firn.jar" goto carried
set "FIRN_CLASSES=%~dp0target\firn.jar"
if exist "%FIRN_CLASSES%" goto run
>&2 echo error: Firn is not built. Run `mvn package -DskipTests` in its folder.
exit /b 2

:carried
fc /b "%~dp0pom.xml" "%~dp0target\lib\pom.xml" >nul 2>&1 && goto run
if exist "%~dp0target\lib" rmdir /s /q "%~dp0target\lib"
call mvn --batch-mode --quiet --file "%~dp0pom.xml" dependency:copy-dependencies -DexcludeScope=system -DoutputDirectory=target/lib 1>&2 <nul
if errorlevel 1 exit /b 3
copy /b "%~dp0pom.xml" "%~dp0target\lib" >nul

:run
"%FIRN_JAVA%" -XX:+UseSerialGC --enable-native-access=ALL-UNNAMED %FIRN_JAVA_OPTIONS% -cp "%FIRN_CLASSES%" dev.firn.cli.Firn %*
exit /b %errorlevel%
