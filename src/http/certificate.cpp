#include "http/certificate.hpp"

#include <spdlog/spdlog.h>

#include <utility>

#include "base/error.hpp"
#include "base/file.hpp"

namespace wadi::http {

namespace ssl = boost::asio::ssl;

Certificate::Certificate(std::string chain_file, std::string key_file)
    : chain_file_(std::move(chain_file)), key_file_(std::move(key_file)), loaded_(change_times()), context_(load()) {}

ssl::context& Certificate::context() {
  if (const ChangeTimes times = change_times(); times != std::exchange(loaded_, times)) {
    try {
      context_ = load();
      spdlog::info("the certificate {} has been read again", chain_file_);
    } catch (const Error& error) {
      spdlog::warn("{}; the previous certificate stays in use", error.what());
    }
  }
  return context_;
}

Certificate::ChangeTimes Certificate::change_times() const {
  std::error_code missing;
  return {std::filesystem::last_write_time(chain_file_, missing), std::filesystem::last_write_time(key_file_, missing)};
}

ssl::context Certificate::load() const {
  ssl::context context(ssl::context::tls_server);
  SSL_CTX* native = context.native_handle();
  SSL_CTX_set_min_proto_version(native, TLS1_2_VERSION);
  SSL_CTX_set_cipher_list(native, "ECDHE+AESGCM:ECDHE+CHACHA20");
  SSL_CTX_set_options(native, SSL_OP_NO_RENEGOTIATION);
  // Without this, OpenSSL asks the terminal for the password of an encrypted key.
  context.set_password_callback([](auto...) { return std::string(); });

  const std::string chain = read_file(chain_file_);
  const std::string key = read_file(key_file_);
  boost::system::error_code error;
  if (context.use_certificate_chain(boost::asio::buffer(chain), error)) {
    fail(Fault::Invalid, "server.tls-cert: {} is not a usable PEM certificate: {}", chain_file_, error.message());
  }
  if (context.use_private_key(boost::asio::buffer(key), ssl::context::pem, error) ||
      SSL_CTX_check_private_key(native) != 1) {
    fail(Fault::Invalid, "server.tls-key: {} is not the unencrypted PEM key of {}", key_file_, chain_file_);
  }
  return context;
}

}  // namespace wadi::http
