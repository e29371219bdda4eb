// The PKCS#11 module, called as the specification says. Section numbers are those of 3.2.

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <future>
#include <set>

#include "absl/strings/str_split.h"
#include "tests/cli/fixture.h"
#include "tests/service/fixture.h"

#define CRYPTOKI_GNU
#include <p11-kit/pkcs11.h>

namespace leafkeep::harness {
namespace {

using Ulong = ck_rv_t;

unsigned char* Data(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }
std::string Number(Ulong number) { return {reinterpret_cast<char*>(&number), sizeof number}; }

class Pkcs11Test : public CliTest {
 protected:
  void SetUp() override {
    server_ = daemon_.address();
    for (const std::string& setting : Options().environment) {
      const size_t equals = setting.find('=');
      // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread runs.
      setenv(setting.substr(0, equals).c_str(), setting.substr(equals + 1).c_str(), 1);
    }
    void* module = dlopen("client/pkcs11/libleafkeep-pkcs11.so", RTLD_NOW);
    ASSERT_NE(module, nullptr);
    ck_interface* interface = nullptr;
    const auto get = reinterpret_cast<decltype(&C_GetInterface)>(dlsym(module, "C_GetInterface"));
    ASSERT_EQ(get(nullptr, nullptr, &interface, 0), CKR_OK);
    api_ = static_cast<ck_function_list_3_2*>(interface->function_list_ptr);
    ASSERT_EQ(api_->version.minor, 2);
    ASSERT_EQ(api_->C_Initialize(nullptr), CKR_OK);
    session_ = Open();
  }
  void TearDown() override { EXPECT_EQ(api_->C_Finalize(nullptr), CKR_OK); }

  ck_session_handle_t Open() const {
    ck_session_handle_t session = 0;
    EXPECT_EQ(api_->C_OpenSession(0, CKF_SERIAL_SESSION, nullptr, nullptr, &session), CKR_OK);
    return session;
  }

  std::vector<ck_object_handle_t> Find(ck_object_class_t kind, std::string label) const {
    ck_attribute wanted[] = {{CKA_CLASS, &kind, sizeof kind},
                             {CKA_LABEL, label.data(), label.size()}};
    std::vector<ck_object_handle_t> found(10);
    Ulong count = 0;
    EXPECT_EQ(api_->C_FindObjectsInit(session_, wanted, label.empty() ? 1 : 2), CKR_OK);
    EXPECT_EQ(api_->C_FindObjects(session_, found.data(), found.size(), &count), CKR_OK);
    EXPECT_EQ(api_->C_FindObjectsFinal(session_), CKR_OK);
    found.resize(count);
    return found;
  }

  // Makes the key "k".
  void Make(const std::string& algorithm, ck_mechanism_type_t mechanism) {
    Ok("leafkeep key create k --algorithm " + algorithm);
    private_ = Find(CKO_PRIVATE_KEY, "k").at(0);
    public_ = Find(CKO_PUBLIC_KEY, "k").at(0);
    mechanism_ = {mechanism, nullptr, 0};
  }
  std::string Signed() const { return Ok("leafkeep audit export --key k | wc -l | tr -d '\n'"); }

  std::string Attribute(ck_object_handle_t object, ck_attribute_type_t type) const {
    std::string value(3000, '\0');
    ck_attribute attribute = {type, value.data(), value.size()};
    const ck_rv_t result = api_->C_GetAttributeValue(session_, object, &attribute, 1);
    return result == CKR_OK ? value.substr(0, attribute.value_len) : "error " + Number(result);
  }

  ck_rv_t Sign(ck_session_handle_t session, std::string message, std::string& signature) {
    signature.resize(50'000);
    Ulong size = signature.size();
    ck_rv_t result = api_->C_SignInit(session, &mechanism_, private_);
    if (result == CKR_OK)
      result = api_->C_Sign(session, Data(message), message.size(), Data(signature), &size);
    signature.resize(size);
    return result;
  }

  ck_rv_t Verify(std::string message, std::string signature) {
    EXPECT_EQ(api_->C_VerifyInit(session_, &mechanism_, public_), CKR_OK);
    return api_->C_Verify(session_, Data(message), message.size(), Data(signature),
                          signature.size());
  }

  // Among the children of this process.
  static pid_t Helper() {
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
      std::string line;
      std::getline(std::ifstream(entry.path() / "stat"), line);
      const Strings words =
          absl::StrSplit(line, ' ');  // The id, the name, the state and the parent.
      if (words.size() > 3 && words[1] == "(leafkeep)" && words[3] == absl::StrCat(getpid()))
        return std::stoi(line);
    }
    Fail("there is no helper");
  }

  FreshStores stores_;
  Daemon daemon_{stores_};
  ck_function_list_3_2* api_ = nullptr;
  ck_session_handle_t session_ = 0;
  ck_object_handle_t private_ = 0;
  ck_object_handle_t public_ = 0;
  ck_mechanism mechanism_ = {};
  std::string signature_;
};

struct Family {
  const char* algorithm;
  ck_mechanism_type_t mechanism;
  ck_key_type_t key_type;
  ck_attribute_type_t parameter;
  Ulong value;  // From RFC 8554, RFC 8391 and section 6.69.
};
class EachMechanismTest : public Pkcs11Test, public testing::WithParamInterface<Family> {};

TEST_P(EachMechanismTest, SignsAndVerifiesWithNoDaemon) {
  Make(GetParam().algorithm, GetParam().mechanism);
  EXPECT_EQ(Attribute(private_, CKA_KEY_TYPE), Number(GetParam().key_type));
  EXPECT_EQ(Attribute(public_, GetParam().parameter), Number(GetParam().value));
  EXPECT_EQ(Attribute(public_, CKA_PUBLIC_KEY_INFO),
            Ok("leafkeep key public k --format der | cat"));
  ASSERT_EQ(Sign(session_, "firmware", signature_), CKR_OK);
  Write("sig", signature_);
  Write("public", Attribute(public_, CKA_PUBLIC_KEY_INFO));
  Ok("printf firmware | leafkeep verify --public-key public --signature sig -");
  EXPECT_EQ(Signed(), "1");

  daemon_.Kill();
  EXPECT_EQ(Verify("firmware", signature_), CKR_OK);
  EXPECT_EQ(Verify("firmwarf", signature_), CKR_SIGNATURE_INVALID);
  EXPECT_EQ(Verify("firmware", signature_ + "x"), CKR_SIGNATURE_LEN_RANGE);
  std::string message = "firmware";
  EXPECT_EQ(api_->C_VerifySignatureInit(session_, &mechanism_, public_, Data(signature_),
                                        signature_.size()),
            CKR_OK);
  EXPECT_EQ(api_->C_VerifySignatureUpdate(session_, Data(message), 4), CKR_OK);
  EXPECT_EQ(api_->C_VerifySignatureUpdate(session_, Data(message) + 4, 4), CKR_OK);
  EXPECT_EQ(api_->C_VerifySignatureFinal(session_), CKR_OK);
}

INSTANTIATE_TEST_SUITE_P(
    Standards, EachMechanismTest,
    testing::Values(Family{kTinyAlgorithm, CKM_HSS, CKK_HSS, CKA_HSS_LMS_TYPE, 5},
                    Family{"HSS-SHA256_M32_H5_W4_L2", CKM_HSS, CKK_HSS, CKA_HSS_LEVELS, 2},
                    Family{"XMSS-SHA2_10_256", CKM_XMSS, CKK_XMSS, CKA_PARAMETER_SET, 1},
                    Family{"XMSSMT-SHA2_20/4_256", CKM_XMSSMT, CKK_XMSSMT, CKA_PARAMETER_SET, 2},
                    Family{"SLH-DSA-SHAKE-192f", CKM_SLH_DSA, CKK_SLH_DSA, CKA_PARAMETER_SET,
                           CKP_SLH_DSA_SHAKE_192F},
                    Family{"ML-DSA-65", CKM_ML_DSA, CKK_ML_DSA, CKA_PARAMETER_SET, CKP_ML_DSA_65},
                    Family{"ECDSA-P256-SHA256", CKM_ECDSA_SHA256, CKK_EC, CKA_KEY_TYPE, CKK_EC},
                    Family{"ECDSA-P384-SHA384", CKM_ECDSA_SHA384, CKK_EC, CKA_KEY_TYPE, CKK_EC},
                    Family{"Ed25519", CKM_EDDSA, CKK_EC_EDWARDS, CKA_KEY_TYPE, CKK_EC_EDWARDS}));

TEST_F(Pkcs11Test, AskingForTheLengthOrGivingTooLittleRoomSpendsNothing) {
  Make(absl::StrCat(kTinyAlgorithm, " --max-signatures 1"), CKM_HSS);
  constexpr Ulong kSize = 4 + 2348;
  std::string message = "firmware";
  signature_.resize(kSize);
  Ulong size = 0;
  ASSERT_EQ(api_->C_SignInit(session_, &mechanism_, private_), CKR_OK);
  EXPECT_EQ(api_->C_SignInit(session_, &mechanism_, private_), CKR_OPERATION_ACTIVE);
  EXPECT_EQ(api_->C_SignUpdate(session_, Data(message), 3), CKR_OK);
  EXPECT_EQ(api_->C_SignUpdate(session_, Data(message) + 3, 5), CKR_OK);
  EXPECT_EQ(api_->C_SignFinal(session_, nullptr, &size), CKR_OK);
  EXPECT_EQ(size--, kSize);
  EXPECT_EQ(api_->C_SignFinal(session_, Data(signature_), &size), CKR_BUFFER_TOO_SMALL);
  EXPECT_EQ(Attribute(private_, CKA_HSS_KEYS_REMAINING), Number(1));

  EXPECT_EQ(api_->C_SignFinal(session_, Data(signature_), &size), CKR_OK);
  EXPECT_EQ(api_->C_SignFinal(session_, Data(signature_), &size), CKR_OPERATION_NOT_INITIALIZED);
  EXPECT_EQ(Verify(message, signature_), CKR_OK);
  EXPECT_EQ(Attribute(private_, CKA_HSS_KEYS_REMAINING), Number(0));
  EXPECT_EQ(Sign(session_, message, signature_), CKR_KEY_EXHAUSTED);
}

TEST_F(Pkcs11Test, ItFindsStandardKeysAndCannotMakeChangeOrExportOne) {
  Make(kTinyAlgorithm, CKM_XMSS);
  Ok("leafkeep key rotate k && leafkeep key create research --algorithm PRUNE-HORST-S");
  EXPECT_EQ(Find(CKO_PRIVATE_KEY, ""), std::vector{private_});
  EXPECT_EQ(Attribute(Find(CKO_PUBLIC_KEY, "k?version=2").at(0), CKA_VALUE),
            Ok("leafkeep key public k --key-version 2 --format hss | cat"));
  for (const char* label : {"absent", "research", "k?version=3", "K", "\xff"}) {
    EXPECT_TRUE(Find(CKO_PRIVATE_KEY, label).empty()) << label;
  }

  ck_object_handle_t made = 0;
  EXPECT_EQ(Attribute(private_, CKA_VALUE), "error " + Number(CKR_ATTRIBUTE_SENSITIVE));
  EXPECT_EQ(api_->C_DestroyObject(session_, private_), CKR_ACTION_PROHIBITED);
  EXPECT_EQ(api_->C_SetAttributeValue(session_, private_, nullptr, 0), CKR_ACTION_PROHIBITED);
  EXPECT_EQ(api_->C_GenerateKeyPair(session_, &mechanism_, nullptr, 0, nullptr, 0, &made, &made),
            CKR_FUNCTION_NOT_SUPPORTED);
  EXPECT_EQ(api_->C_WrapKey(session_, &mechanism_, public_, private_, nullptr, &made),
            CKR_FUNCTION_NOT_SUPPORTED);
  EXPECT_EQ(Sign(session_, "m", signature_), CKR_KEY_TYPE_INCONSISTENT);
  mechanism_.mechanism = CKM_HSS;
  EXPECT_EQ(api_->C_SignInit(session_, &mechanism_, public_), CKR_KEY_FUNCTION_NOT_PERMITTED);
  Ok("leafkeep key disable k --key-version 1 --yes");
  EXPECT_EQ(Sign(session_, "m", signature_), CKR_FUNCTION_REJECTED);
  EXPECT_EQ(Signed(), "0");
}

TEST_F(Pkcs11Test, OpenSslAcceptsAnSlhDsaSignatureWithAContext) {
  Make("SLH-DSA-SHA2-128f", CKM_SLH_DSA);
  std::string context = "boot";
  ck_sign_additional_context parameter = {CKH_HEDGE_REQUIRED, Data(context), context.size()};
  mechanism_ = {CKM_SLH_DSA, &parameter, sizeof parameter};
  EXPECT_EQ(Sign(session_, "m", signature_), CKR_MECHANISM_PARAM_INVALID);
  parameter.hedge_variant = CKH_HEDGE_PREFERRED;
  ASSERT_EQ(Sign(session_, "m", signature_), CKR_OK);
  Write("sig", signature_);
  Write("m", "m");
  Write("public", Attribute(public_, CKA_PUBLIC_KEY_INFO));
  Ok("openssl pkeyutl -verify -rawin -pubin -inkey public -in m -sigfile sig -pkeyopt "
     "context-string:boot");
}

TEST_F(Pkcs11Test, SlhDsaSignsADigestInThePrehashMode) {
  Make("SLH-DSA-SHA2-128f", CKM_HASH_SLH_DSA);
  const std::string digest = Ok("printf m | openssl dgst -sha256 -binary | tee digest");
  EXPECT_EQ(Sign(session_, digest, signature_), CKR_MECHANISM_PARAM_INVALID);
  ck_hash_sign_additional_context parameter = {CKH_HEDGE_PREFERRED, nullptr, 0, CKM_SHA_1};
  mechanism_ = {CKM_HASH_SLH_DSA, &parameter, sizeof parameter};
  EXPECT_EQ(Sign(session_, digest, signature_), CKR_MECHANISM_PARAM_INVALID);
  parameter.hash = CKM_SHA256;
  EXPECT_EQ(Sign(session_, "m", signature_), CKR_DATA_LEN_RANGE);
  ASSERT_EQ(Sign(session_, digest, signature_), CKR_OK);
  EXPECT_EQ(Verify(digest, signature_), CKR_OK);
  EXPECT_EQ(Verify(std::string(32, 'x'), signature_), CKR_SIGNATURE_INVALID);
  EXPECT_EQ(Signed(), "1");
  Write("sig", signature_);
  Write("public", Attribute(public_, CKA_PUBLIC_KEY_INFO));
  // FIPS 205, algorithm 23.
  Ok(R"(printf '\1\0\6\x09\x60\x86\x48\1\x65\3\4\2\1' | cat - digest >framed && )"
     "openssl pkeyutl -verify -rawin -pubin -inkey public -in framed -sigfile sig -pkeyopt "
     "message-encoding:0");
}

TEST_F(Pkcs11Test, EcdsaSignsADigestAndShowsItsCurveAndPoint) {
  Make("ECDSA-P256-SHA256", CKM_ECDSA);
  EXPECT_EQ(Attribute(private_, CKA_EC_PARAMS),
            Ok("openssl ecparam -name prime256v1 -outform der"));
  EXPECT_EQ(Attribute(public_, CKA_EC_POINT),
            "\x04\x41" + Ok("leafkeep key public k --format raw | cat"));
  EXPECT_EQ(Sign(session_, "m", signature_), CKR_DATA_LEN_RANGE);
  ASSERT_EQ(Sign(session_, Ok("printf m | openssl dgst -sha256 -binary"), signature_), CKR_OK);
  EXPECT_EQ(signature_, Ok("printf m | leafkeep sign --key k --signature-format fixed -"));
  mechanism_.mechanism = CKM_ECDSA_SHA384;
  EXPECT_EQ(Sign(session_, "m", signature_), CKR_KEY_TYPE_INCONSISTENT);
}

TEST_F(Pkcs11Test, ASavedLabelAndIdStillFindTheirKeyAfterAPromotion) {
  Make(kTinyAlgorithm, CKM_HSS);
  std::string id = Attribute(private_, CKA_ID);
  Ok("leafkeep key rotate k && leafkeep key promote k");
  for (std::string label : {"k", "other", "k?version=2"}) {
    ck_object_class_t kind = CKO_PRIVATE_KEY;
    ck_attribute wanted[] = {{CKA_LABEL, label.data(), label.size()},
                             {CKA_ID, id.data(), id.size()},
                             {CKA_CLASS, &kind, sizeof kind}};
    ck_object_handle_t found = 0;
    Ulong count = 0;
    EXPECT_EQ(api_->C_FindObjectsInit(session_, wanted, 3), CKR_OK);
    EXPECT_EQ(api_->C_FindObjects(session_, &found, 1, &count), CKR_OK);
    EXPECT_EQ(api_->C_FindObjectsFinal(session_), CKR_OK);
    EXPECT_EQ(found, label == "k" ? private_ : 0);
  }
}

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs.
TEST_F(Pkcs11Test, AWorkerThatDropsItsVariablesAndChangesFolderKeepsTheSettings) {
  Make(kTinyAlgorithm, CKM_HSS);
  Write("relative.env", "LEAFKEEP_PLAINTEXT=1\nLEAFKEEP_SERVER=" + server_);
  std::filesystem::copy_file("client/pkcs11/libleafkeep-pkcs11.so", folder_ / "module.so");
  for (const bool starts_afresh : {false, true}) {
    const pid_t child = fork();
    if (child == 0) {
      unsetenv("LEAFKEEP_SERVER");
      setenv("LEAFKEEP_CONFIG", "relative.env", 1);
      std::filesystem::current_path(folder_.path());
      ck_interface* interface = nullptr;
      reinterpret_cast<decltype(&C_GetInterface)>(dlsym(
          dlopen("./module.so", RTLD_NOW), "C_GetInterface"))(nullptr, nullptr, &interface, 0);
      api_ = static_cast<ck_function_list_3_2*>(interface->function_list_ptr);
      if (!starts_afresh) api_->C_Initialize(nullptr);
      clearenv();
      std::filesystem::current_path("/");
      if (starts_afresh) api_->C_Initialize(nullptr);
      session_ = Open();
      const auto found = Find(CKO_PRIVATE_KEY, "k");
      private_ = found.empty() ? 0 : found[0];
      _exit(Sign(session_, "m", signature_) == CKR_OK ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
  }
  EXPECT_EQ(Signed(), "2");
}
// NOLINTEND(concurrency-mt-unsafe)

TEST_F(Pkcs11Test, ThreadsAndTheChildOfAForkEachGetLeavesOfTheirOwn) {
  Make(kTinyAlgorithm, CKM_HSS);
  const auto sign = [&] {
    std::string signature;
    return Sign(Open(), "m", signature) == CKR_OK ? signature : "";
  };
  std::vector<std::future<std::string>> threads(16);
  for (auto& thread : threads) thread = std::async(std::launch::async, sign);
  const pid_t child = fork();
  if (child == 0) _exit(sign().empty() || api_->C_Finalize(nullptr) != CKR_OK ? 1 : 0);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);

  std::set<std::string> signatures = {sign()};
  for (auto& thread : threads) signatures.insert(thread.get());
  EXPECT_EQ(signatures.size(), 17);
  for (const std::string& signature : signatures) EXPECT_EQ(Verify("m", signature), CKR_OK);
  EXPECT_EQ(Signed(), "18");
}

TEST_F(Pkcs11Test, AHelperThatIsKilledInTheMiddleOfASignatureCostsNoSecondLeaf) {
  Make(kTinyAlgorithm, CKM_HSS);
  std::optional<StalledLedger> stalled(stores_.database);
  auto result = std::async(std::launch::async, [&] { return Sign(session_, "m", signature_); });
  ASSERT_TRUE(stalled->WaitForABatch());
  ASSERT_EQ(kill(Helper(), SIGKILL), 0);
  stalled.reset();
  EXPECT_EQ(result.get(), CKR_OK);
  EXPECT_EQ(Verify("m", signature_), CKR_OK);
  EXPECT_EQ(Attribute(private_, CKA_HSS_KEYS_REMAINING), Number(31));

  const pid_t helper = Helper();
  EXPECT_EQ(api_->C_Finalize(nullptr), CKR_OK);
  EXPECT_NE(kill(helper, 0), 0);
  EXPECT_EQ(api_->C_CloseSession(session_), CKR_CRYPTOKI_NOT_INITIALIZED);
  EXPECT_EQ(api_->C_Initialize(nullptr), CKR_OK);
}

}  // namespace
}  // namespace leafkeep::harness
