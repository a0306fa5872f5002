package dev.firn.cli;

import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import net.snowflake.client.api.driver.SnowflakeDriver;

/**
 * Uses a second core, while the arguments and the environment are read, for what Snowflake's driver sets up before
 * its first connection: its cryptography provider and the trusted certificates. It opens no connection.
 */
final class HeadStart extends Thread {
    HeadStart() {
        super("firn-head-start");
        setDaemon(true);
    }

    @Override
    public void run() {
        try {
            Class.forName(SnowflakeDriver.class.getName());
            TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm())
                    .init((KeyStore) null);
            SSLContext.getDefault().getSupportedSSLParameters();
        } catch (ClassNotFoundException | GeneralSecurityException leftToTheDriver) {
            // A command that connects meets the same failure, and reports it.
        }
    }
}
