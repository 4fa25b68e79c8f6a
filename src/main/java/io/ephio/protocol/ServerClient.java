package io.ephio.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ephio.input.BadInput;
import io.ephio.input.CannotBeDone;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * Calls the server. It uses {@link HttpURLConnection}, which starts in a third of the time of {@code java.net.http}.
 * A call that fails throws {@link BadInput} or {@link CannotBeDone}, with the server's reason.
 */
public final class ServerClient {
    private static final int CONNECT_MILLIS = 5_000;
    private static final int READ_MILLIS = 60_000;

    private final URI server;
    private final String token;
    private final @Nullable SSLSocketFactory tls;

    public ServerClient(Settings settings, String token) {
        this.server = settings.server();
        this.token = token;
        this.tls = settings.tls() ? trusting(settings.file("server.pem")) : null;
    }

    public <T> T get(String path, Class<T> answer) {
        return Json.read(call(path, null), answer);
    }

    public <T> T post(String path, Object body, Class<T> answer) {
        return Json.read(call(path, Json.write(body)), answer);
    }

    private String call(String path, @Nullable String body) {
        try {
            var connection = (HttpURLConnection) server.resolve(path).toURL().openConnection(Proxy.NO_PROXY);
            if (connection instanceof HttpsURLConnection secure) {
                secure.setSSLSocketFactory(tls);
            }
            connection.setConnectTimeout(CONNECT_MILLIS);
            connection.setReadTimeout(READ_MILLIS);
            connection.setRequestProperty("Authorization", "Bearer " + token);
            connection.setRequestProperty("Accept", "application/json");
            if (body != null) {
                connection.setDoOutput(true);
                connection.setRequestProperty("Content-Type", "application/json");
                try (OutputStream out = connection.getOutputStream()) {
                    out.write(body.getBytes(UTF_8));
                }
            }
            int status = connection.getResponseCode();
            try (InputStream in = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
                String text = in == null ? "" : new String(in.readAllBytes(), UTF_8);
                if (status == HttpURLConnection.HTTP_OK) {
                    return text;
                }
                String reason = text.isBlank() ? "the server answered " + status : text.strip();
                throw status == HttpURLConnection.HTTP_BAD_REQUEST ? new BadInput(reason) : new CannotBeDone(reason);
            }
        } catch (IOException e) {
            throw new CannotBeDone("cannot reach the server at " + server + ": " + e.getMessage(), e);
        }
    }

    private static SSLSocketFactory trusting(Path certificates) {
        try (InputStream in = Files.newInputStream(certificates)) {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            for (var certificate : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                trusted.setCertificateEntry("server" + trusted.size(), certificate);
            }
            var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (IOException | GeneralSecurityException e) {
            throw new CannotBeDone("cannot read the server's certificate " + certificates + ": " + e, e);
        }
    }
}
