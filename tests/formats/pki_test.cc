// What a draft refuses and what it holds. In tests/interop, other programs check the results.

#include <gtest/gtest.h>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "formats/pki/chain.h"
#include "formats/pki/cms.h"
#include "formats/pki/cms_reader.h"
#include "formats/pki/crl.h"
#include "formats/pki/fields.h"
#include "formats/pki/name.h"
#include "formats/pki/objects.h"
#include "formats/pki/x509.h"
#include "formats/signature.h"
#include "tests/formats/refused.h"
#include "tests/formats/samples.h"

namespace leafkeep::pki {
namespace {

using samples::Key;
using samples::Refused;

absl::StatusOr<Bytes> AnyDigest(std::string_view /*hash*/) { return Bytes(32); }

Bytes Pem(View certificate) { return leafkeep::Pem("CERTIFICATE", certificate); }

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

TEST(Name, IsEncodedAsMeantAndReadsBackAsPrinted) {
  for (const auto& [text, printed] : std::vector<std::pair<std::string, std::string>>{
           {"CN=Pr\xc3\xbc"
            "fung",
            R"(CN=Pr\C3\BCfung)"},
           {R"(/CN=Pr\xC3\xBCfung/)", R"(CN=Pr\C3\BCfung)"},
           {R"(O=A\2C B)", R"(O=A\, B)"},
           {R"(cn = "A, ""B""" , o="C+D=E")", R"(CN=A\, \"B\",O=C\+D=E)"},
           {R"(CN="A" B)", R"(CN=\"A\" B)"},
           {"E=a+b@example.org,S=Bavaria,dc=org",
            R"(emailAddress=a\+b@example.org,ST=Bavaria,DC=org)"},
           {"CN=C++ Team,dnQualifier=ab+cd=", R"(CN=C\+\+ Team,dnQualifier=ab\+cd=)"},
           {"C=DE,OU=B+CN=A", "C=DE,CN=A+OU=B"},
           {"/CN=A+OU=B/C=DE", "CN=A+OU=B,C=DE"},
           {R"(CN=\ A\ ,O=#1 Ltd)", R"(CN=\ A\ ,O=\#1 Ltd)"},
           {"OID.1.2.3.4=A", "1.2.3.4=#0C0141"}}) {
    const absl::StatusOr<Name> name = ParseName(text);
    ASSERT_TRUE(name.ok()) << name.status();
    EXPECT_EQ(TextOf(name->get()), printed);
    EXPECT_EQ(ToDer(i2d_X509_NAME, ParseName(printed).value().get()),
              ToDer(i2d_X509_NAME, name->get()))
        << text;
  }
  for (const char* text : {"CN=A/O=B", "/CN=A, O=B", "CN=A;O=B", R"(CN=CORP\user)", R"(CN=A\00B)",
                           R"(CN=\C3)", "CN=A+XX=B", R"(O="A, B)", R"(CN="")", "/"}) {
    EXPECT_TRUE(Refused(ParseName(text), "in the subject")) << text;
  }
}

TEST(Fields, ASerialIsNeverReadInTheWrongBase) {
  for (const char* text :
       {"0x1234567890", "serial=1234567890\n", "12:34:56:78:90", "00 12 34 56 78 90",
        "\u200e12 34 56 78 90", "Serial Number: 78187493520 (0x1234567890)"}) {
    EXPECT_EQ(HexOf(ParseHexSerial(text).value().get()), "1234567890") << text;
  }
  EXPECT_EQ(HexOf(ParseDecimalSerial("78187493520").value().get()), "1234567890");
  EXPECT_EQ(HexOf(ParseHexSerial("1000").value().get()), "1000");
  for (const char* text : {"78187493520", "78 187 493 520", "Serial Number: 78187493520"}) {
    EXPECT_TRUE(Refused(ParseHexSerial(text), "--revoke-serial-decimal")) << text;
  }
  for (const std::string& text :
       {std::string(42, 'a'), std::string("1:a:3"), std::string("0x"), std::string("a,b")}) {
    EXPECT_TRUE(Refused(ParseHexSerial(text), "no serial number")) << text;
  }
  for (const std::string& text :
       {std::string(50, '9'), std::string("-1"), std::string("1a"), std::string()}) {
    EXPECT_TRUE(Refused(ParseDecimalSerial(text), "no serial number")) << text;
  }
}

TEST(Fields, ATimeNeedsItsZone) {
  const auto read = [](const char* text) { return ParseTime(text, absl::Hours(8), "the time"); };
  for (const char* text :
       {"2027-01-15T08:00:00Z", "2027-01-15T09:00:00.5+01:00", "2027-01-15 08:00:00Z",
        "20270115080000Z", "270115080000Z", "Jan 15 08:00:00 2027 GMT", "2027-01-15"}) {
    EXPECT_EQ(read(text).value_or(absl::UnixEpoch()), absl::FromUnixSeconds(1'800'000'000)) << text;
  }
  for (const char* text : {"2027-01-15T08:00:00", "01/02/2027", "2027-02-30", "10000-01-01",
                           "27-01-15", "infinite-future"}) {
    EXPECT_TRUE(Refused(read(text), "with its zone")) << text;
  }
}

TEST_F(PkiTest, APathLengthMustBeBelowThatOfEveryIssuer) {
  const Bytes root = ca_.Finish(DraftSelfSigned(ca_.At(now_), "CN=Root", {9, true, 2}).value());
  const auto issue = [&](Key& key, View issuer, std::optional<uint32_t> length) {
    return DraftCertificate(key.At(now_), issuer, request_, {1, true, length});
  };
  EXPECT_TRUE(Refused(issue(ca_, root, 2), "at most 1"));
  EXPECT_TRUE(issue(ca_, root, 1).ok());
  const Bytes chain = Concat({Pem(ca_.Finish(issue(ca_, root, {}).value())), Pem(root)});
  EXPECT_TRUE(Refused(issue(other_, chain, 1), "at most 0"));
}

TEST_F(PkiTest, AKeyUsageMustSuitTheCertificateAndItsKey) {
  const auto issue = [&](const std::vector<std::string>& extensions) {
    return DraftCertificate(ca_.At(now_), root_, request_, {.days = 1, .extensions = extensions});
  };
  const Bytes der = ca_.Finish(issue({"keyUsage=nonRepudiation"}).value());
  EXPECT_EQ(X509_get_key_usage(FromDer<Certificate>(d2i_X509, der).get()), KU_NON_REPUDIATION);
  EXPECT_TRUE(Refused(issue({"keyUsage=keyCertSign"}), "only a CA"));
  EXPECT_TRUE(Refused(issue({"keyUsage=keyEncipherment"}), "only signs"));
  EXPECT_TRUE(Refused(issue({"keyUsage=cRLSign", "keyUsage=cRLSign"}), "already has"));
}

TEST_F(PkiTest, ASerialFollowsFromTheSeedAndTheContents) {
  const auto serial = [&](const std::string& seed, const char* subject) {
    Signatory signatory = ca_.At(now_);
    signatory.seed = seed;
    return DraftSelfSigned(signatory, subject, {1, true}).value().serial;
  };
  EXPECT_EQ(serial("a", "CN=A"), serial("a", "CN=A"));
  EXPECT_NE(serial("a", "CN=A"), serial("a", "CN=B"));
  EXPECT_NE(serial("a", "CN=A"), serial("b", "CN=A"));
  EXPECT_NE(serial("", "CN=A"), serial("", "CN=A"));
}

TEST_F(PkiTest, ACrlReplacesNoRevocationThatItLacks) {
  const Bytes old = MakeCrl({.days = 1, .serial_numbers = {"a"}, .reason = "certificateHold"});
  const Bytes longer = MakeCrl({.days = 1, .previous = old, .serial_numbers = {"b"}});
  const Bytes graver =
      MakeCrl({.days = 1, .previous = old, .serial_numbers = {"a"}, .reason = "KEYCOMPROMISE"});
  const auto draft = [&](const Revocations& revocations) {
    return DraftCrl(ca_.At(now_), root_, revocations);
  };
  EXPECT_TRUE(Refused(draft({.days = 1, .previous = old, .replaced = longer}), "serial 0x0b"));
  EXPECT_TRUE(Refused(draft({.days = 1, .previous = old, .replaced = graver}), "serial 0x0a"));
  EXPECT_TRUE(Refused(draft({.days = 1, .previous = old, .replaced = root_}), "is not a CRL"));
  EXPECT_EQ(MakeCrl({.days = 1, .previous = old, .serial_numbers = {"b"}, .replaced = longer}),
            longer);
  EXPECT_TRUE(Refused(
      draft({.days = 1, .previous = graver, .serial_numbers = {"a"}, .reason = "certificateHold"}),
      "for good"));
  EXPECT_TRUE(Refused(draft({.days = 1, .serial_numbers = {"a"}, .reason = "removeFromCRL"}),
                      "Choose from"));
  EXPECT_TRUE(Refused(draft({.days = 1, .reason = "superseded"}), "needs --revoke"));
}

TEST_F(PkiTest, AChainIsValidOnlyIfEveryRuleHolds) {
  const auto below = [&](View issuer, const Profile& profile) {
    const Bytes request = ca_.Finish(DraftRequest(ca_.At(now_), "CN=End").value());
    return other_.Finish(DraftCertificate(other_.At(now_), issuer, request, profile).value());
  };
  const auto check = [&](const ChainFiles& files, absl::Duration later = {}) {
    const auto verdict = VerifyChain(samples::TheRegistry(), files, now_ + later);
    if (!verdict.ok()) return std::string(verdict.status().message());
    return verdict->problem + absl::StrJoin(verdict->path, " < ") +
           absl::StrJoin(verdict->warnings, "");
  };
  const Bytes middle = Issue({5, true, {}, {"nameConstraints=critical,permitted;DNS:a.example"}});
  const Bytes end = below(middle, {2});
  EXPECT_EQ(check({root_, {Concat({Pem(end), Pem(middle), Pem(root_)})}}),
            "CN=End < CN=Other < CN=Root");
  EXPECT_EQ(check({middle, {end}}), "CN=End < CN=Other");
  EXPECT_EQ(check({root_, {end}}), "CN=End: unable to get local issuer certificate.");
  EXPECT_EQ(check({root_, {end, middle}}, absl::Hours(49)), "CN=End: certificate has expired.");
  EXPECT_EQ(
      check({root_, {below(middle, {2, false, {}, {"subjectAltName=DNS:b.example"}}), middle}}),
      "CN=End: permitted subtree violation.");
  EXPECT_EQ(check({root_, {below(middle, {2, false, {}, {"1.2.3=critical,DER:0500"}}), middle}}),
            "CN=End: unhandled critical extension.");
  EXPECT_TRUE(absl::StrContains(check({root_, {end, Issue({5})}}), "CN=Other: invalid CA"));
  EXPECT_TRUE(absl::StrContains(check({root_, {middle, end}}), "in question first"));
  EXPECT_EQ(check({root_, {root_, end}}),
            "CN=RootCN=End is not on that path, and was not checked.");
  const auto forged = [](Bytes der) {
    der.back() ^= 1;
    return der;
  };
  EXPECT_EQ(check({root_, {forged(end), middle}}), "CN=End: certificate signature failure.");
  EXPECT_EQ(check({root_, {end, forged(middle)}}), "CN=Other: certificate signature failure.");

  const Bytes empty = MakeCrl({1});
  const Bytes lower = other_.Finish(DraftCrl(other_.At(now_), middle, {1, {}, {end}}).value());
  EXPECT_EQ(check({root_, {end, middle}, {empty}}),
            "CN=End < CN=Other < CN=RootNo CRL that was given covers CN=End.");
  EXPECT_EQ(check({root_, {end, middle}, {empty, lower}}), "CN=End: certificate revoked.");
  EXPECT_EQ(check({root_, {end, middle}, {MakeCrl({1, {}, {middle}})}}),
            "CN=Other: certificate revoked.");
  EXPECT_EQ(check({root_, {middle}, {forged(empty)}}), "CN=Other: CRL signature failure.");
  EXPECT_EQ(check({root_, {middle}, {empty}}, absl::Hours(25)), "CN=Other: CRL has expired.");
  EXPECT_TRUE(absl::StrContains(check({root_, {middle}, {lower}}), "covers no certificate"));
}

TEST_F(PkiTest, ACrlOfTheCasNextKeyOrOfItsCrlKeyCounts) {
  Key next("LMS-SHA256_M32_H5_W2");
  const Bytes request = next.Finish(DraftRequest(next.At(now_), "CN=Root").value());
  const Bytes end = Issue({5});
  for (const char* usage : {"keyUsage=keyCertSign,cRLSign", "keyUsage=cRLSign"}) {
    const Bytes link =
        ca_.Finish(DraftCertificate(ca_.At(now_), root_, request, {5, true, {}, {usage}}).value());
    const auto crl = [&](const Revocations& listed) {
      return next.Finish(DraftCrl(next.At(now_), link, listed).value());
    };
    const auto check = [&](std::vector<Bytes> chain, std::vector<Bytes> crls) {
      const auto verdict =
          VerifyChain(samples::TheRegistry(), {root_, std::move(chain), std::move(crls)}, now_);
      return verdict.ok() ? verdict->problem : std::string(verdict.status().message());
    };
    const Bytes revoking = crl(
        {.days = 1,
         .serial_numbers = {
             "0x" + HexOf(X509_get0_serialNumber(ReadCertificates(end, "it").value()[0].get()))}});
    EXPECT_EQ(check({end, link}, {crl({1})}), "");
    EXPECT_EQ(check({end, link}, {crl({1}), MakeCrl({1})}), "");
    EXPECT_EQ(check({end, link}, {revoking}), "CN=Other: certificate revoked.");
    EXPECT_EQ(check({end, link}, {MakeCrl({1}), revoking}), "CN=Other: certificate revoked.");
    EXPECT_NE(check({end}, {MakeCrl({1}), revoking}), "");
  }
}

TEST_F(PkiTest, TheFirstCertificateOfAChainIsTheKey) {
  const auto read = [](View file) {
    return formats::ReadKeyAndSignature(samples::TheRegistry(), "", file, {});
  };
  EXPECT_EQ(read(Concat({Pem(Issue({1})), Pem(root_)})).value().public_key, other_.public_key);
  EXPECT_TRUE(Refused(read(Concat({Pem(root_), ca_.File("pem")})), "several PEM blocks"));
  EXPECT_TRUE(
      Refused(read(Concat({Pem(root_), leafkeep::Pem("PRIVATE KEY", root_)})), "a private key"));
}

TEST_F(PkiTest, CmsWhoseUnsignedFieldsWereChangedHasNoSigner) {
  const Bytes der = ca_.Finish(DraftCms(ca_.At(now_), root_, AnyDigest).value());
  EXPECT_EQ(ReadCms(der).value()->signers.at(0).digest, Bytes(32));
  const auto flaw_with = [&](std::string_view hex, int skipped) {
    const std::string oid(AsText(*FromHex(hex)));
    size_t at = AsText(der).find(oid);
    for (int i = 0; i < skipped; ++i) at = AsText(der).find(oid, at + 1);
    Bytes altered = der;
    altered.at(at + oid.size() - 1) += 7;
    const Cms cms = *ReadCms(altered).value();
    return cms.signers.empty() ? cms.flaw : "";
  };
  EXPECT_TRUE(
      absl::StrContains(flaw_with("0609608648016503040201", 1), "other algorithms"));  // SHA3.
  EXPECT_TRUE(absl::StrContains(flaw_with("06092a864886f70d010701", 0), "another type of content"));
  EXPECT_TRUE(absl::StrContains(ReadCms(View(der).first(500)).value()->flaw, "cut short"));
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
