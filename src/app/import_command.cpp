#include <functional>
#include <iostream>

#include "app/console.hpp"
#include "app/session.hpp"
#include "cdr/files/importer.hpp"

namespace wadi::app {
namespace {

constexpr std::uint64_t listed_rejects = 100;

cdr::Profile profile_for(const Settings& settings, const ImportOptions& options) {
  cdr::Profile profile = options.profile ? cdr::Profile::load(*options.profile) : cdr::Profile();
  const cdr::Conventions given{options.region, options.timezone, options.date_format};
  // The default zone must not hide that of the server that the import goes through.
  const cdr::Conventions configured{settings.cdr_region, settings.cdr_timezone == "UTC" ? "" : settings.cdr_timezone,
                                    settings.cdr_date_format};
  profile.conventions = given.or_else(profile.conventions).or_else(configured);
  return profile;
}

void print_account(const cdr::Importer::Account& account, bool as_json) {
  const auto [loaded, rejected] = account;
  if (as_json) {
    std::cout << json::serialize(json::object{{"read", loaded + rejected}, {"loaded", loaded}, {"rejected", rejected}});
  } else {
    std::cout << fmt::format("read {} = loaded {} + rejected {}", loaded + rejected, loaded, rejected);
  }
  std::cout << '\n';
}

}  // namespace

void import_call_records(const Target& target, const ImportOptions& options) {
  cdr::Profile profile = profile_for(target.settings, options);
  Session session(target);
  const Console console;
  std::uint64_t rejects = 0;
  const auto list_reject = [&](std::string_view reason) {
    if (++rejects <= listed_rejects) console.say(reason);
    if (rejects == listed_rejects + 1) console.say("further rejects are listed only in the table `rejects`");
  };
  cdr::Importer importer(session.api(), std::move(profile),
                         {.note = std::bind_front(&Console::say, console),
                          .reject = list_reject,
                          .progress = std::bind_front(&Console::show_progress, console)});
  std::exception_ptr failure;
  const auto attempt = [&](const auto& step) {
    try {
      step();
    } catch (const Error&) {
      if (!failure) failure = std::current_exception();
    }
  };
  attempt([&] {
    for (const std::string& file : options.files) importer.read(file);
  });
  attempt([&] { importer.flush(); });
  console.clear_bar();

  const auto& account = importer.account();
  if (!failure || account.loaded + account.rejected > 0) print_account(account, options.as_json);
  if (failure) std::rethrow_exception(failure);
  if (account.loaded == 0 && account.rejected > 0) fail(Fault::Invalid, "no record was loaded, for the reasons above");
}

}  // namespace wadi::app
