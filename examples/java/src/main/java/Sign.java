import com.google.protobuf.ByteString;
import io.grpc.Grpc;
import io.grpc.TlsChannelCredentials;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyFactory;
import java.security.Signature;
import java.security.SignatureException;
import java.security.spec.X509EncodedKeySpec;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import leafkeep.v1.GetPublicKeyRequest;
import leafkeep.v1.SignRequest;
import leafkeep.v1.SigningServiceGrpc;

/**
 * Usage: Sign KEY FILE. Signs with an LMS or HSS key, verifies with the JDK (21 or later), and
 * writes FILE.sig. It connects as the LEAFKEEP_ variables say, with a certificate.
 */
public final class Sign {
  // A repeat of a request is a replay, so gRPC's own retries cost no second leaf.
  private static final Map<String, ?> RETRIES =
      Map.of("methodConfig", List.of(Map.of(
          "name", List.of(Map.of("service", SigningServiceGrpc.SERVICE_NAME)),
          "retryPolicy", Map.of(
              "maxAttempts", 5.0, "initialBackoff", "0.5s", "maxBackoff", "4s",
              "backoffMultiplier", 2.0, "retryableStatusCodes", List.of("UNAVAILABLE")))));

  public static void main(String[] args) throws Exception {
    var credentials = TlsChannelCredentials.newBuilder()
        .trustManager(new File(System.getenv("LEAFKEEP_CA")))
        .keyManager(new File(System.getenv("LEAFKEEP_CERT")),
            new File(System.getenv("LEAFKEEP_CERT_KEY")))
        .build();
    var channel = Grpc.newChannelBuilder(System.getenv("LEAFKEEP_SERVER"), credentials)
        .defaultServiceConfig(RETRIES)
        .perRpcBufferLimit(5 << 20) // gRPC does not repeat a request that is larger.
        .build();
    try {
      var stub = SigningServiceGrpc.newBlockingStub(channel).withDeadlineAfter(2, TimeUnit.MINUTES);
      var key = stub.getPublicKey(GetPublicKeyRequest.newBuilder().setKey(args[0]).build());
      if (!List.of("LMS", "HSS").contains(key.getParameters().getFamily())) {
        throw new IllegalArgumentException("this verifies LMS and HSS, not " + key.getAlgorithm());
      }
      byte[] message = Files.readAllBytes(Path.of(args[1]));
      var signed = stub.sign(SignRequest.newBuilder()
          .setKey(args[0])
          .setVersion(key.getVersion()) // So that a promotion cannot move a retry.
          .setMessage(ByteString.copyFrom(message))
          .build());

      var verifier = Signature.getInstance("HSS/LMS");
      verifier.initVerify(KeyFactory.getInstance("HSS/LMS")
          .generatePublic(new X509EncodedKeySpec(key.getSubjectPublicKeyInfo().toByteArray())));
      verifier.update(message);
      // The JDK reads LMS as HSS with one level, whose signature starts with four zeros.
      byte[] start = new byte[key.getParameters().getFamily().equals("LMS") ? 4 : 0];
      if (!verifier.verify(ByteString.copyFrom(start).concat(signed.getSignature()).toByteArray())) {
        throw new SignatureException("the signature is not valid");
      }
      Files.write(Path.of(args[1] + ".sig"), signed.getSignature().toByteArray());
      System.out.printf("version %d, leaf %d%n", signed.getVersion(), signed.getLeaf());
    } finally {
      channel.shutdownNow();
    }
  }
}
