// A unary RPC, for a port that does its own decoding.

#ifndef LEAFKEEP_SERVICE_RPC_UNARY_ROUTE_H_
#define LEAFKEEP_SERVICE_RPC_UNARY_ROUTE_H_

#include <functional>
#include <map>
#include <string>

#include "service/access/methods.h"
#include "service/rpc/exchange.h"

namespace google::protobuf {
class Message;
}  // namespace google::protobuf

namespace leafkeep {

struct UnaryRoute {
  using Message = google::protobuf::Message;

  MethodId method;
  const Message* request;  // These two are empty, and give the types.
  const Message* response;
  // The arguments must live until the exchange has its reply.
  std::function<void(Exchange&, const Message& request, Message& response)> start;
};

// By path, such as "/leafkeep.v1.SigningService/Sign".
using UnaryRoutes = std::map<std::string, UnaryRoute>;

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_RPC_UNARY_ROUTE_H_
