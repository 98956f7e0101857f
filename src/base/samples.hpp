#pragma once

#include <prometheus/metric_family.h>

#include <map>
#include <string>
#include <vector>

namespace wadi {

/// Prometheus samples that are read from elsewhere at each scrape, so that a series ends when its subject does.
class Samples {
 public:
  using Labels = std::map<std::string, std::string>;

  /// A name that ends in _total is a counter's; any other a gauge's.
  void add(const std::string& name, std::string_view help, const Labels& labels, auto value) {
    prometheus::MetricFamily& family = families_[name];
    family.name = name;
    family.help = help;
    family.type = name.ends_with("_total") ? prometheus::MetricType::Counter : prometheus::MetricType::Gauge;
    prometheus::ClientMetric& sample = family.metric.emplace_back();
    for (const auto& [label, text] : labels) sample.label.push_back({.name = label, .value = text});
    sample.counter.value = sample.gauge.value = static_cast<double>(value);
  }

  void append_to(std::vector<prometheus::MetricFamily>& families) const {
    for (const auto& [name, family] : families_) families.push_back(family);
  }

 private:
  std::map<std::string, prometheus::MetricFamily> families_;
};

}  // namespace wadi
