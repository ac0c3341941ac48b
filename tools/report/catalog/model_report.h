#pragma once

#include <iosfwd>
#include <span>

#include "tools/report/output/terminal.h"

namespace drawcost::inline models {
struct Device;
struct Gpu;
}  // namespace drawcost::inline models

namespace drawcost::inline writers {

void print_gpus(const Terminal& out, std::span<const Gpu* const> gpus);
void print_devices(const Terminal& out, std::span<const Device* const> devices);
/// Every constant, with its basis and its source.
void print_constants(const Terminal& out, const Gpu& gpu);
void print_constants(const Terminal& out, const Device& device);

void write_gpus_json(std::ostream& stream, std::span<const Gpu* const> gpus);
void write_devices_json(std::ostream& stream, std::span<const Device* const> devices);

}  // namespace drawcost::inline writers
