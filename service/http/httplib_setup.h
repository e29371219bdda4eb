// cpp-httplib, with the one set of options that every file must see it with.

#ifndef LEAFKEEP_SERVICE_HTTP_HTTPLIB_SETUP_H_
#define LEAFKEEP_SERVICE_HTTP_HTTPLIB_SETUP_H_

#define CPPHTTPLIB_LISTEN_BACKLOG 128
#define CPPHTTPLIB_OPENSSL_SUPPORT
#include <httplib.h>  // IWYU pragma: export

#endif  // LEAFKEEP_SERVICE_HTTP_HTTPLIB_SETUP_H_
