// Owning OpenSSL's objects, and reading and writing its streams in memory.

#ifndef LEAFKEEP_BASE_OPENSSL_H_
#define LEAFKEEP_BASE_OPENSSL_H_

#include <openssl/bio.h>
#include <openssl/pem.h>

#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "core/secret.h"

namespace leafkeep {

// Owns an OpenSSL object.
template <auto kFree>
struct Deleter {
  void operator()(auto* object) const { kFree(object); }
};
template <typename T, auto kFree>
using Owned = std::unique_ptr<T, Deleter<kFree>>;
using Bio = Owned<BIO, BIO_free>;

// `bytes` must outlive it.
inline Bio Reading(View bytes) {
  return Bio(
      BIO_new_mem_buf(bytes.empty() ? "" : AsText(bytes).data(), static_cast<int>(bytes.size())));
}

// What `print` writes. As a Secret, it leaves no copy behind.
template <typename Buffer = std::string>
Buffer Printed(absl::FunctionRef<void(BIO*)> print) {
  const Bio bio(BIO_new(BIO_s_secmem()));
  print(bio.get());
  uint8_t* start = nullptr;
  const size_t size = BIO_get_mem_data(bio.get(), &start);
  if constexpr (std::is_same_v<Buffer, Secret>) {
    return Secret(View(start, size));
  } else {
    return Buffer(start, start + size);
  }
}

inline Bytes Pem(const std::string& label, View der) {
  return Printed<Bytes>([&](BIO* bio) {
    LK_CHECK(PEM_write_bio(bio, label.c_str(), "", der.data(), std::ssize(der)) > 0);
  });
}

}  // namespace leafkeep

#endif  // LEAFKEEP_BASE_OPENSSL_H_
