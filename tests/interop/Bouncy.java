import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Security;
import java.security.Signature;
import java.security.cert.CertPathValidator;
import java.security.cert.CertStore;
import java.security.cert.CertificateFactory;
import java.security.cert.CollectionCertStoreParameters;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPublicKey;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.ocsp.BasicOCSPResp;
import org.bouncycastle.cert.ocsp.OCSPResp;
import org.bouncycastle.cms.CMSProcessableFile;
import org.bouncycastle.cms.CMSSignedData;
import org.bouncycastle.cms.SignerInformation;
import org.bouncycastle.cms.SignerInformationVerifier;
import org.bouncycastle.cms.jcajce.JcaSimpleSignerInfoVerifierBuilder;
import org.bouncycastle.crypto.params.LMSPublicKeyParameters;
import org.bouncycastle.crypto.signers.LMSSigner;
import org.bouncycastle.jcajce.interfaces.LMSPrivateKey;
import org.bouncycastle.jcajce.interfaces.XMSSMTPrivateKey;
import org.bouncycastle.jcajce.interfaces.XMSSPrivateKey;
import org.bouncycastle.jcajce.spec.LMSHSSKeyGenParameterSpec;
import org.bouncycastle.jcajce.spec.LMSKeyGenParameterSpec;
import org.bouncycastle.jcajce.spec.XMSSMTParameterSpec;
import org.bouncycastle.jcajce.spec.XMSSParameterSpec;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.operator.jcajce.JcaContentVerifierProviderBuilder;
import org.bouncycastle.operator.jcajce.JcaDigestCalculatorProviderBuilder;
import org.bouncycastle.pkcs.PKCS10CertificationRequest;

/**
 * Asks Bouncy Castle. Each argument is one command, and gets one line of output: "yes", or "no"
 * and the reason. Paths are relative to the working folder.
 *
 * <pre>
 * verify PUBLIC_KEY.pem MESSAGE SIGNATURE
 * lms RAW_KEY MESSAGE SIGNATURE                 both without a count of levels
 * chain ROOT.pem CRL.pem|- CERTIFICATE.pem...   the end entity first
 * request CSR.pem
 * ocsp PUBLIC_KEY.pem RESPONSE
 * cms CONTENT SIGNATURE
 * use xmss|xmssmt|lms|hss COUNT SHARD NAME      see {@link #use}
 * </pre>
 */
public final class Bouncy {
  private static final String PROVIDER = BouncyCastleProvider.PROVIDER_NAME;

  private Bouncy() {}

  public static void main(String[] commands) {
    Security.addProvider(new BouncyCastleProvider());
    for (String command : commands) {
      try {
        System.out.println(run(command.split(" ")) ? "yes" : "no: the signature is wrong");
      } catch (Exception e) {
        System.out.println("no: " + e.toString().replace('\n', ' '));
      }
    }
  }

  private static boolean run(String[] words) throws Exception {
    return switch (words[0]) {
      case "verify" -> verify(words[1], words[2], words[3]);
      case "lms" -> lms(words[1], words[2], words[3]);
      case "chain" -> chain(words[1], words[2], Arrays.copyOfRange(words, 3, words.length));
      case "request" -> request(words[1]);
      case "ocsp" -> ocsp(words[1], words[2]);
      case "cms" -> cms(words[1], words[2]);
      case "use" -> use(words[1], Integer.parseInt(words[2]), Integer.parseInt(words[3]), words[4]);
      default -> throw new AssertionError("unknown command " + words[0]);
    };
  }

  private static byte[] read(String path) throws Exception {
    return Files.readAllBytes(Path.of(path));
  }

  private static InputStream open(String path) throws Exception {
    return new ByteArrayInputStream(read(path));
  }

  private static Object readPem(String path) throws Exception {
    try (PEMParser parser = new PEMParser(Files.newBufferedReader(Path.of(path)))) {
      return parser.readObject();
    }
  }

  private static boolean verify(String key, String message, String signature) throws Exception {
    SubjectPublicKeyInfo info = (SubjectPublicKeyInfo) readPem(key);
    String oid = info.getAlgorithm().getAlgorithm().getId();
    PublicKey publicKey =
        KeyFactory.getInstance(oid, PROVIDER)
            .generatePublic(new X509EncodedKeySpec(info.getEncoded()));
    String scheme = oid;
    if (publicKey instanceof ECPublicKey onCurve) {
      scheme = "SHA" + onCurve.getParams().getOrder().bitLength() + "withECDSA";
    }
    Signature verifier = Signature.getInstance(scheme, PROVIDER);
    verifier.initVerify(publicKey);
    verifier.update(read(message));
    return verifier.verify(read(signature));
  }

  private static boolean lms(String key, String message, String signature) throws Exception {
    LMSSigner verifier = new LMSSigner();
    verifier.init(false, LMSPublicKeyParameters.getInstance(read(key)));
    return verifier.verifySignature(read(message), read(signature));
  }

  private static boolean chain(String root, String crl, String[] below) throws Exception {
    CertificateFactory factory = CertificateFactory.getInstance("X.509", PROVIDER);
    X509Certificate anchor = (X509Certificate) factory.generateCertificate(open(root));
    anchor.verify(anchor.getPublicKey(), PROVIDER);
    List<X509Certificate> path = new ArrayList<>();
    for (String file : below) {
      path.add((X509Certificate) factory.generateCertificate(open(file)));
    }
    PKIXParameters parameters = new PKIXParameters(Set.of(new TrustAnchor(anchor, null)));
    parameters.setSigProvider(PROVIDER);
    parameters.setRevocationEnabled(!crl.equals("-"));
    if (parameters.isRevocationEnabled()) {
      parameters.addCertStore(
          CertStore.getInstance(
              "Collection",
              new CollectionCertStoreParameters(List.of(factory.generateCRL(open(crl)))),
              PROVIDER));
    }
    CertPathValidator.getInstance("PKIX", PROVIDER)
        .validate(factory.generateCertPath(path), parameters);
    return true;
  }

  private static boolean request(String path) throws Exception {
    PKCS10CertificationRequest request = (PKCS10CertificationRequest) readPem(path);
    return request.isSignatureValid(
        new JcaContentVerifierProviderBuilder()
            .setProvider(PROVIDER)
            .build(request.getSubjectPublicKeyInfo()));
  }

  private static boolean ocsp(String key, String path) throws Exception {
    return ((BasicOCSPResp) new OCSPResp(read(path)).getResponseObject())
        .isSignatureValid(
            new JcaContentVerifierProviderBuilder()
                .setProvider(PROVIDER)
                .build((SubjectPublicKeyInfo) readPem(key)));
  }

  private static boolean cms(String content, String signature) throws Exception {
    CMSSignedData signed =
        new CMSSignedData(new CMSProcessableFile(Path.of(content).toFile()), read(signature));
    SignerInformation signer = signed.getSignerInfos().iterator().next();
    for (X509CertificateHolder certificate : signed.getCertificates().getMatches(null)) {
      if (signer.getSID().match(certificate)) {
        return signer.verify(verifierOf(certificate));
      }
    }
    throw new GeneralSecurityException("the signer's certificate is missing");
  }

  /** No standard puts XMSS in CMS, so there Bouncy Castle is told to go by the key's identifier. */
  private static SignerInformationVerifier verifierOf(X509CertificateHolder certificate)
      throws Exception {
    AlgorithmIdentifier key = certificate.getSubjectPublicKeyInfo().getAlgorithm();
    if (!Set.of("1.3.6.1.5.5.7.6.34", "1.3.6.1.5.5.7.6.35").contains(key.getAlgorithm().getId())) {
      return new JcaSimpleSignerInfoVerifierBuilder().setProvider(PROVIDER).build(certificate);
    }
    return new SignerInformationVerifier(
        (digest, signature) -> signature.getAlgorithm().getId(),
        name -> new AlgorithmIdentifier(new ASN1ObjectIdentifier(name)),
        new JcaContentVerifierProviderBuilder().setProvider(PROVIDER).build(certificate),
        new JcaDigestCalculatorProviderBuilder().build());
  }

  /**
   * Makes a key and signs COUNT times. Writes the private key as it then is to NAME.key, its public
   * key to NAME.pub and its last signature to NAME.last. If SHARD is not 0, NAME.key owns only that
   * many further leaves.
   */
  private static boolean use(String kind, int count, int shard, String name) throws Exception {
    LMSKeyGenParameterSpec level =
        LMSKeyGenParameterSpec.fromNames("lms-sha256-n32-h5", "sha256-n32-w4");
    LMSKeyGenParameterSpec lower =
        LMSKeyGenParameterSpec.fromNames("lms-sha256-n32-h5", "sha256-n32-w2");
    AlgorithmParameterSpec spec =
        switch (kind) {
          case "xmss" -> XMSSParameterSpec.SHA2_10_256;
          case "xmssmt" -> XMSSMTParameterSpec.XMSSMT_SHA2_20d4_256;
          case "lms" -> level;
          default -> new LMSHSSKeyGenParameterSpec(level, lower);
        };
    KeyPairGenerator generator =
        KeyPairGenerator.getInstance(kind.startsWith("xmss") ? kind : "LMS", PROVIDER);
    generator.initialize(spec);
    KeyPair pair = generator.generateKeyPair();
    PrivateKey key = pair.getPrivate();
    byte[] publicKey = pair.getPublic().getEncoded();
    String oid = SubjectPublicKeyInfo.getInstance(publicKey).getAlgorithm().getAlgorithm().getId();
    for (int i = 0; i < count; i++) {
      Signature signer = Signature.getInstance(oid, PROVIDER);
      signer.initSign(key);
      signer.update((byte) i);
      Files.write(Path.of(name + ".last"), signer.sign());
    }
    Files.write(Path.of(name + ".key"), (shard == 0 ? key : shardOf(key, shard)).getEncoded());
    Files.writeString(
        Path.of(name + ".pub"),
        "-----BEGIN PUBLIC KEY-----\n"
            + Base64.getMimeEncoder().encodeToString(publicKey)
            + "\n-----END PUBLIC KEY-----\n");
    return true;
  }

  private static PrivateKey shardOf(PrivateKey key, int leaves) {
    if (key instanceof XMSSPrivateKey xmss) {
      return xmss.extractKeyShard(leaves);
    }
    if (key instanceof XMSSMTPrivateKey xmssMt) {
      return xmssMt.extractKeyShard(leaves);
    }
    return ((LMSPrivateKey) key).extractKeyShard(leaves);
  }
}
