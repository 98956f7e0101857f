#include "landing/masking.hpp"

#include "property.hpp"

namespace wadi::landing {
namespace {

Masker usual_masker() { return Masker({"authorization", "cookie", "password", "secret", "token", "api-key", "pin"}); }

TEST(Masker, KnowsANameInAnySpelling) {
  const Masker masker = usual_masker();
  for (const char* name :
       {"Authorization", "X-API-Key", "api_key", "apiKey", "db.PASSWORD", "tokens", "pin", "cardPin"}) {
    EXPECT_TRUE(masker.is_secret(name)) << name;
  }
  for (const char* name : {"", "pi", "author", "passport", "api-version", "toke"})
    EXPECT_FALSE(masker.is_secret(name)) << name;
}

TEST(Masker, HidesValuesInText) {
  const Masker masker = usual_masker();
  for (const auto& [text, expected] : std::initializer_list<std::pair<const char*, const char*>>{
           {R"({"password": "a\"b", "user": "ann"})", R"({"password": "***", "user": "ann"})"},
           {R"({"pin":1234,"n":1})", R"({"pin":"***","n":1})"},
           {R"({"secrets":{"a":["}"]},"n":1})", R"({"secrets":"***","n":1})"},
           {R"("{\"token\":\"a\\\"b\",\"n\":1}")", R"("{\"token\":\"***\",\"n\":1}")"},
           {R"({"password":"cut sho)", R"({"password":"***)"},
           {"ftp://h/in?password=RAW(a&b)&binary=true", "ftp://h/in?password=***&binary=true"},
           {"aws_secret_access_key: x\nregion: eu", "aws_secret_access_key: ***\nregion: eu"},
           {"{Cookie=a=1; sid=x, Host=h}", "{Cookie=***, Host=h}"},
           {"password=a,b;user=ann", "password=***;user=ann"},
           {R"("password\u003dx")", R"("password\u003d***")"},
           {R"(<property name="password" value="x"/>)", R"(<property name="password" value="***"/>)"},
           {R"({"name":"Authorization","value":"x"})", R"({"name":"Authorization","value":"***"})"},
           {"a=1&secretKey=x&b=2", "a=1&secretKey=***&b=2"},
           {"{Authorization=Bearer abc, Host=h}", "{Authorization=***, Host=h}"},
           {"Authorization: Basic abc\r\nHost: h", "Authorization: ***\r\nHost: h"},
           {R"(<w:Password Type="t">x</w:Password> <u>ann</u>)", R"(<w:Password Type="t">***</w:Password> <u>ann</u>)"},
           {"to sftp://ann:p@ss@host/dir", "to sftp://ann:***@host/dir"},
           {"amqp://ann:a/b@host", "amqp://ann:***@host"},
           {R"("https:\/\/ann:pw@host")", R"("https:\/\/ann:***@host")"}}) {
    EXPECT_EQ(masker.masked(text), expected);
  }
}

TEST(Masker, LeavesOtherTextAlone) {
  const Masker masker = usual_masker();
  for (const char* text : {"at TokenStore.load(TokenStore.java:42)", "TokenException: expired", "the token has expired",
                           "http://host:8080/users/ann@example.com", "mailto:ann@example.com"}) {
    EXPECT_EQ(masker.masked(text), text);
  }
}

TEST(Masker, HidesAPasswordWhateverSurroundsIt) {
  expect_always([] {
    const auto noise = rc::gen::container<std::string>(rc::gen::elementOf(std::string(R"("\'=:<>/@{[ ,a)")));
    const std::string before = *noise;
    const std::string masked = usual_masker().masked(before + " password=hunter2 " + *noise);
    RC_ASSERT(!masked.contains("hunter2"));
  });
}

}  // namespace
}  // namespace wadi::landing
