// What a connection string means, once libpq has added the environment and any service file.

#ifndef LEAFKEEP_STORAGE_POSTGRES_CONNINFO_H_
#define LEAFKEEP_STORAGE_POSTGRES_CONNINFO_H_

#include <string>

namespace leafkeep::sql {

// The sslmode to use unless the user has set one: verify-full if any host is on the network, and
// otherwise null, for libpq's own.
const char* DefaultSslMode(const std::string& conninfo);

// Such as "dbname=leafkeep host=db port=5432 user=signer". It has no password.
std::string Describe(const std::string& conninfo);

}  // namespace leafkeep::sql

#endif  // LEAFKEEP_STORAGE_POSTGRES_CONNINFO_H_
