<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>local</groupId>
  <artifactId>pipeline</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <properties>
    @PROPERTIES@
  </properties>

  <dependencies>
    <!-- Firn is in no public repository, so the project carries it. The rest are its libraries. -->
    <dependency>
      <groupId>dev.firn</groupId>
      <artifactId>firn</artifactId>
      <version>carried</version>
      <scope>system</scope>
      <systemPath>${maven.multiModuleProjectDirectory}/.mvn/firn.jar</systemPath>
    </dependency>
    @DEPENDENCIES@
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.flywaydb</groupId>
        <artifactId>flyway-maven-plugin</artifactId>
        <version>${flyway.version}</version>
      </plugin>
      <plugin>
        <!-- For ./firn. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
    </plugins>
  </build>
</project>
