// What a draft refuses and what it holds. In tests/interop, other programs check the results.

#include <gtest/gtest.h>

#include "formats/pki/cms.h"
#include "formats/pki/objects.h"
#include "formats/pki/x509.h"
#include "tests/formats/refused.h"
#include "tests/formats/samples.h"

namespace leafkeep::pki {
namespace {

using samples::Key;
using samples::Refused;

absl::StatusOr<Bytes> AnyDigest(std::string_view /*hash*/) { return Bytes(32); }

class PkiTest : public testing::Test {
 protected:
  Bytes Issue(const Profile& profile) {
    return ca_.Finish(DraftCertificate(ca_.At(now_), root_, request_, profile).value());
  }
  Bytes MakeCrl(const Revocations& revocations) {
    return ca_.Finish(DraftCrl(ca_.At(now_), root_, revocations).value());
  }

  const absl::Time now_ = absl::FromUnixSeconds(1'800'000'000);  // 2027-01-15 08:00:00.
  Key ca_{"LMS-SHA256_M32_H5_W4"};
  Key other_{"HSS-SHA256_M32_H5_W2_H5_W1_L2"};
  const Bytes root_ =
      ca_.Finish(DraftSelfSigned(ca_.At(now_), "CN=Root", {.days = 10, .ca = true}).value());
  const Bytes request_ = other_.Finish(DraftRequest(other_.At(now_), "CN=Other").value());
};

TEST_F(PkiTest, ASubjectMayBeWrittenEitherWay) {
  for (const char* text : {R"(CN=A/B, O=C\, Ltd)", R"(/CN=A\/B/O=C, Ltd)"}) {
    EXPECT_EQ(TextOf(ParseName(text).value().get()), R"(CN=A/B,O=C\, Ltd)");
  }
  for (const char* text : {"", "Root", "CN=", "CN=A,", "XX=A", "C=Atlantis", "CN=\xff"}) {
    EXPECT_TRUE(Refused(ParseName(text), "in the subject")) << text;
  }
}

TEST_F(PkiTest, ACertificateEndsNoLaterThanItsIssuer) {
  const auto end_of = [&](uint32_t days) {
    return TextOf(X509_get0_notAfter(FromDer<Certificate>(d2i_X509, Issue({days})).get()));
  };
  EXPECT_EQ(end_of(3), "2027-01-18 08:00:00Z");
  EXPECT_EQ(end_of(365), "2027-01-25 08:00:00Z");
}

TEST_F(PkiTest, OnlyACaInForceWithTheRightKeyIssues) {
  const auto issue = [&](const Signatory& signatory, View issuer, const Profile& profile = {1}) {
    return DraftCertificate(signatory, issuer, request_, profile);
  };
  EXPECT_TRUE(Refused(issue(other_.At(now_), root_), "is for another key"));
  EXPECT_TRUE(Refused(issue(ca_.At(now_ + absl::Hours(241)), root_), "is valid only from"));
  EXPECT_TRUE(Refused(issue(ca_.At(now_ - absl::Hours(1)), root_), "is valid only from"));
  EXPECT_TRUE(Refused(issue(other_.At(now_), Issue({1})), "not that of a CA"));
  EXPECT_TRUE(Refused(issue(ca_.At(now_), request_), "is not a certificate"));
  const Bytes last_ca = Issue({.days = 1, .ca = true, .path_length = 0});
  EXPECT_TRUE(issue(other_.At(now_), last_ca).ok());
  EXPECT_TRUE(Refused(issue(other_.At(now_), last_ca, {.days = 1, .ca = true}), "length is 0"));
}

TEST_F(PkiTest, AnAlteredRequestOrABadExtensionIsRefused) {
  const auto issue = [&](View request, const std::string& extension) {
    return DraftCertificate(ca_.At(now_), root_, request, {.days = 1, .extensions = {extension}});
  };
  EXPECT_TRUE(issue(request_, "extendedKeyUsage=codeSigning").ok());
  EXPECT_TRUE(Refused(issue(request_, "basicConstraints=CA:TRUE"), "already has"));
  EXPECT_TRUE(Refused(issue(request_, "colour=red"), "cannot make the extension"));
  Bytes altered = request_;
  altered[AsText(request_).find("Other")] = 'o';
  EXPECT_TRUE(Refused(issue(altered, "extendedKeyUsage=codeSigning"), "signature is not valid"));
}

TEST_F(PkiTest, ACrlKeepsEarlierEntriesOnceAndCountsUp) {
  const Bytes certificate = Issue({1});
  const Bytes first =
      MakeCrl({.days = 1, .certificates = {certificate}, .serial_numbers = {"abc"}});
  const Bytes second = MakeCrl({1, first, {certificate}, {"0a:bc", "0x01"}});
  const auto read = [](View der) {
    const Crl crl = ReadCrl(der, "the CRL").value();
    const Integer number(static_cast<ASN1_INTEGER*>(
        X509_CRL_get_ext_d2i(crl.get(), NID_crl_number, nullptr, nullptr)));
    return absl::StrCat(ASN1_INTEGER_get(number.get()), ": ",
                        sk_X509_REVOKED_num(X509_CRL_get_REVOKED(crl.get())));
  };
  EXPECT_EQ(read(first), "1800000000: 2");
  EXPECT_EQ(read(second), "1800000001: 3");
}

TEST_F(PkiTest, ACrlTakesNothingFromANamesake) {
  const Signatory namesake = other_.At(now_);
  const Bytes root = other_.Finish(DraftSelfSigned(namesake, "CN=Root", {1, true}).value());
  EXPECT_TRUE(Refused(DraftCrl(namesake, root, {1, MakeCrl({1})}), "not signed by this issuer"));
  EXPECT_TRUE(Refused(DraftCrl(namesake, root, {1, {}, {Issue({1})}}), "not from this issuer"));
  EXPECT_TRUE(Refused(DraftCrl(namesake, root, {1, {}, {}, {"serial"}}), "no serial number"));
}

TEST_F(PkiTest, SetsWithoutAStandardAreRefused) {
  EXPECT_TRUE(Refused(DraftRequest(Key("XMSSMT-i-SHA2_20/4_256").At(now_), "CN=A"), "research"));
  EXPECT_TRUE(Refused(DraftCms(Key("XMSSMT-SHA2_20/4_256").At(now_), root_, AnyDigest),
                      "no standard defines CMS"));
  EXPECT_TRUE(Refused(DraftCms(other_.At(now_), root_, AnyDigest), "is for another key"));
}

}  // namespace
}  // namespace leafkeep::pki
