// Turns what Beast parses into an HttpHead, and passes the body on without keeping it.

#ifndef LEAFKEEP_SERVICE_HTTP_REQUEST_PARSER_H_
#define LEAFKEEP_SERVICE_HTTP_REQUEST_PARSER_H_

#include <boost/beast/http/basic_parser.hpp>
#include <cstddef>
#include <cstdint>

#include "proto/api_limits.h"
#include "service/http/http_call.h"

namespace leafkeep {

class RequestParser final : public boost::beast::http::basic_parser</*isRequest=*/true> {
 public:
  explicit RequestParser(HttpHead& head) : head_(head) {
    header_limit(kMaxHeadersSize);
    body_limit(UINT64_MAX);  // The call refuses sooner, and says why.
  }

  void SendBodyTo(HttpCall& call) { call_ = &call; }
  unsigned version() const { return version_; }

 protected:
  using Error = boost::beast::error_code;
  using Field = boost::beast::http::field;
  using Text = boost::beast::string_view;

  void on_request_impl(boost::beast::http::verb, Text method, Text target, int version,
                       Error&) override {
    head_.method = method;
    head_.path = target.substr(0, target.find('?'));
    version_ = version;
  }

  void on_field_impl(Field field, Text name, Text value, Error& error) override {
    using enum boost::beast::http::error;
    if (head_.headers.size() == kMaxHttpHeaders) error = header_limit;
    // Beast would take such a request to have no body, and the body for the next request.
    if (field == Field::transfer_encoding && !boost::beast::iequals(value, "chunked"))
      error = bad_transfer_encoding;
    head_.headers.emplace_back(name, value);
  }

  void on_header_impl(Error&) override {
    if (const auto length = content_length()) head_.length = *length;
  }

  size_t on_body_impl(Text piece, Error&) override {
    call_->Receive(piece);
    return piece.size();
  }
  size_t on_chunk_body_impl(uint64_t, Text piece, Error& error) override {
    return on_body_impl(piece, error);
  }

  void on_response_impl(int, Text, int, Error&) override {}
  void on_body_init_impl(const boost::optional<uint64_t>&, Error&) override {}
  void on_chunk_header_impl(uint64_t, Text, Error&) override {}
  void on_trailer_field_impl(Field, Text, Text, Error&) override {}
  void on_finish_impl(Error&) override {}

 private:
  HttpHead& head_;
  HttpCall* call_ = nullptr;
  unsigned version_ = 11;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_HTTP_REQUEST_PARSER_H_
