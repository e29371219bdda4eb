#include "storage/postgres/remedies.h"

#include "absl/strings/match.h"

namespace leafkeep::sql {

std::string_view RemedyForState(std::string_view sqlstate) {
  if (sqlstate == kNoPrivilege || sqlstate == "3F000") {  // No schema that it may use.
    return "The role lacks a right. Connect as the role that owns Leafkeep's tables, and give "
           "it the schema: GRANT USAGE, CREATE ON SCHEMA public TO that role.";
  }
  if (sqlstate == kLockTimedOut) {
    return "Another session holds a lock that this needs. Find it in pg_stat_activity, and end "
           "its transaction.";
  }
  if (sqlstate == "53100") return "Its disk is full. Make room there.";
  if (sqlstate == "42P01" || sqlstate == "42883") {  // No such table, or function.
    return "Let its restore finish, or check the database's name and the role's search_path.";
  }
  return kUsualRemedy;
}

std::string_view RemedyForRefusal(std::string_view message) {
  const auto says = [&](std::string_view words) { return absl::StrContains(message, words); };
  if (says("permission denied for database")) {
    return "Let the role in: GRANT CONNECT ON DATABASE that one TO that role.";
  }
  if (says("database \"") && says("does not exist")) {
    return "Check the database's name, or make it with `createdb --owner ROLE NAME`.";
  }
  if (says("role \"")) return "Check the role's name, or make it with `createuser --login NAME`.";
  if (says("pg_hba.conf") || says("Peer authentication")) {
    return "Let this role connect from this machine, in the server's pg_hba.conf.";
  }
  if (says("password")) return "Check the role's name, and its password in PGPASSFILE.";
  if (says("certificate") || says("does not support SSL")) {
    return "Unless you set sslmode, a server on the network must show a certificate for its host "
           "name. Name its CA with sslrootcert=FILE in the connection string or with "
           "PGSSLROOTCERT; "
           "sslrootcert=system trusts the public CAs.";
  }
  if (says("on socket") && says("No such file")) {
    return "Check that it is up, and name the folder of its socket, as in ?host=/run/postgresql. "
           "With no host, Leafkeep looks in /tmp.";
  }
  if (says("too many") || says("connection slots")) {
    return "Raise the server's max_connections, or the role's limit.";
  }
  return kUsualRemedy;
}

}  // namespace leafkeep::sql
