#include "camel/ingest/decoder.hpp"

namespace wadi::camel {
namespace {

/// The canonical definition has the known members only, in a fixed order, without empty ones and without spaces.
class DiagramDecoder final : public SenderDecoder {
 public:
  using SenderDecoder::SenderDecoder;

 private:
  enum class Slot : std::uint8_t {
    Application,
    Environment,
    Instance,
    RouteId,
    Nodes,
    Edges,
    Id,
    Type,
    Label,
    EndpointUri,
    Children,
    Source,
    Target,
    EdgeType,
  };
  using enum Slot;
  using Members = landing::Members<Slot>;

  static constexpr auto names = sender_names<Slot>.with({{"routeId", RouteId},
                                                         {"nodes", Nodes},
                                                         {"edges", Edges},
                                                         {"id", Id},
                                                         {"type", Type},
                                                         {"label", Label},
                                                         {"endpointUri", EndpointUri},
                                                         {"children", Children},
                                                         {"source", Source},
                                                         {"target", Target},
                                                         {"edgeType", EdgeType}});

  void decode_record(const Field& record, Bytes& output) override {
    const Members members(names, record);
    const Sender sender = read_sender(members);
    const std::string_view route_id = members[RouteId].required().label();
    json::array edges;
    members[Edges].for_each_element([&](const Field& edge) {
      edges.push_back(texts_of(Members(names, edge), {Source, Target}, {Label, EdgeType}));
    });
    const std::string definition =
        json::serialize(json::object{{"routeId", route_id}, {"nodes", nodes_of(members[Nodes])}, {"edges", edges}});
    Diagram{.sender = sender, .route_id = route_id, .definition = definition}.encode(output);
  }

  [[nodiscard]] json::array nodes_of(const Field& list) const {
    json::array nodes;
    list.for_each_element([&](const Field& element) {
      if (!element.element().is_object()) {
        // A child may be named by its id.
        nodes.push_back(json::object{{"id", element.label()}});
        return;
      }
      const Members members(names, element);
      json::object node = texts_of(members, {Id}, {Type, Label, EndpointUri});
      if (json::array children = nodes_of(members[Children]); !children.empty()) node["children"] = std::move(children);
      nodes.push_back(std::move(node));
    });
    return nodes;
  }

  [[nodiscard]] json::object texts_of(const Members& members, std::initializer_list<Slot> ids,
                                      std::initializer_list<Slot> texts) const {
    json::object object;
    for (const Slot slot : ids) object[names.name_of(slot)] = members[slot].required().label();
    for (const Slot slot : texts) {
      const std::string_view text = members[slot].text();
      if (!text.empty()) object[names.name_of(slot)] = context().masker.masked(text);
    }
    return object;
  }
};

}  // namespace

std::unique_ptr<landing::JsonDecoder> make_diagram_decoder(const DecoderContext& context) {
  return std::make_unique<DiagramDecoder>(context);
}

}  // namespace wadi::camel
