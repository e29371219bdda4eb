#include "base/address.h"

#include "gtest/gtest.h"

namespace leafkeep {
namespace {

TEST(Address, ReadsBackAsWritten) {
  for (const char* text : {"127.0.0.1:7450", "[::1]:0", "localhost:65535"}) {
    EXPECT_EQ(Address::Parse(text).value().ToString(), text);
  }
}

TEST(Address, NeedsAPortAndBracketsAroundIpv6) {
  for (const char* text :
       {"", "7450", "localhost", "a:", "a:-1", "a:65536", "::1:7450", "[::1]", "http://a:1"}) {
    EXPECT_FALSE(Address::Parse(text).ok()) << text;
  }
}

TEST(Address, ServerNamesHostAndPortAfterAnyResolver) {
  for (const char* text : {"a:1", "dns:1", "dns:a:1", "ipv4:127.0.0.1:1", "ipv6:[::1]:1"}) {
    EXPECT_TRUE(Address::IsServer(text)) << text;
  }
  for (const char* text : {":1", "a:0", "a b:1", "dns:a", "dns::1", "dns:///a:1", "b:a:1"}) {
    EXPECT_FALSE(Address::IsServer(text)) << text;
  }
}

TEST(Address, LoopbackIsToldBySpellingAlone) {
  for (const char* text : {"127.0.0.1:1", "127.9.9.9:1", "[::1]:1", "localhost:1"}) {
    EXPECT_TRUE(Address::Parse(text).value().IsLoopback()) << text;
  }
  for (const char* text : {":1", "0.0.0.0:1", "[::]:1", "192.0.2.1:1", "127.0.0.1.example:1"}) {
    EXPECT_FALSE(Address::Parse(text).value().IsLoopback()) << text;
  }
}

}  // namespace
}  // namespace leafkeep
