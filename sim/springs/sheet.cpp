#include "sim/springs/sheet.hpp"

#include <algorithm>

namespace kinelab::sim {

namespace {

// Where a link's ends are, as steps from its first end.
struct LinkEnds {
  int across, down;                // to the second end
  int center_across, center_down;  // to the center of the cross
};
constexpr std::array<LinkEnds, Sheet::link_count> link_ends{
    {{1, 0, 0, 0}, {0, 1, 0, 0}, {1, 1, 1, 0}, {-1, 1, -1, 0}, {2, 0, 1, 0}, {0, 2, 0, 1}}};

// False if the band is no link of the cross, or one of its springs goes round the end of a row.
bool add_band(Sheet& sheet, const Network& network, std::size_t band) {
  const auto* const place = std::find_if(link_ends.begin(), link_ends.end(), [&](const LinkEnds& link) {
    return link.down * sheet.columns + link.across == network.bands[band].offset;
  });
  const std::size_t link = place - link_ends.begin();
  if (link == Sheet::link_count || sheet.links[link].scale != 0) return false;
  sheet.links[link] = network.bands[band];
  for (std::size_t i = 0; i < network.particles; ++i) {
    if ((network.band_bits[i] >> band & 1) == 0) continue;
    if (i % sheet.columns + place->across >= sheet.columns) return false;
    const std::size_t column = i % sheet.columns + place->center_across;
    const std::size_t cell = (i / sheet.columns + place->center_down) * sheet.cells + column % sheet.cells;
    sheet.sprung_lanes[cell * Sheet::link_count + link] |= 1U << (column / sheet.cells);
  }
  return true;
}

}  // namespace

std::shared_ptr<const Sheet> Sheet::of(const Network& network) {
  // The first particle's springs go across and then down.
  const std::size_t columns = network.bands.size() > 1 ? network.bands[1].offset : 0;
  if (columns <= max_lanes || network.particles % columns != 0) return {};
  Sheet sheet{columns, network.particles / columns, padded_to_lanes(columns) / max_lanes};
  for (std::size_t i = 0; i < sheet.cells * max_lanes; ++i)
    sheet.column_of.push_back(static_cast<std::uint32_t>(i % max_lanes * sheet.cells + i / max_lanes));
  sheet.sprung_lanes.resize((sheet.rows + 2) * sheet.cells * link_count);
  for (std::size_t band = 0; band < network.bands.size(); ++band) {
    if (!add_band(sheet, network, band)) return {};
  }
  return std::make_shared<Sheet>(std::move(sheet));
}

}  // namespace kinelab::sim
