#include "tests/analyser/program_writer.h"

#include <fmt/core.h>

namespace drawcost::test {

std::string ProgramWriter::functions() {
    in_function_ = true;
    const std::string body = block(2);
    in_function_ = false;
    return "float m[6]; int k; vec4 s; int row; float root; vec4 work; "
           "float f(inout float x, float y) { mediump float z = u; " +
           body + " return x + y + z; }";
}

std::string ProgramWriter::main() {
    std::string text =
        "float x = a, y = b; mediump float z = h.x; k = n; for (int i = 0; i < 6; ++i) m[i] = p[i & 3];" + block(3) +
        "color = vec4(x, y, z, float(k)); result = m[0] + m[2] + m[5];";
    if (loops_ == Loops::plain) return text;
    return "s = q; row = n; root = c; work = vec4(0);" + text + "tint = work; result += s.x + float(row) + root;";
}

/// One of the forms, with each $ and letter replaced through `fill`.
std::string ProgramWriter::pick(const Forms& forms, const std::function<std::string(char)>& fill) {
    std::string text;
    const std::string_view form = forms[below(forms.size())];
    for (std::size_t i = 0; i < form.size(); ++i) text += form[i] == '$' ? fill(form[++i]) : std::string(1, form[i]);
    return text;
}

/// In a form, $r is a real, $i an integer, $c a condition, $v a variable, $b a block, and $o the counter of
/// a loop around it.
std::string ProgramWriter::part(char kind, int depth) {
    const auto inner = [&](char next) { return part(next, depth - 1); };
    if (kind == 'b') return block(depth);
    if (kind == 'o') return counters_.empty() ? "3" : "int(" + counters_[below(counters_.size())] + ')';
    if (kind == 'v') return pick({"x", "y", "z", "m[2]", "m[5]", "m[k & 3]"}, inner);
    if (kind == 'c')
        return pick({"$r < $r", "$r >= $r", "$i == $i", "!($r > $r)", "($r < $r && $i != $i)", "($i < $i || $r <= $r)",
                     "u > v", "($r < $r ? 1.0 : -1.0) < 0.0", "uint($i) <= 3u"},
                    inner);
    if (kind == 'i' && depth <= 0) return pick({"k", "n", "count", "0", "1", "3", "8"}, inner);
    if (kind == 'i')
        return pick({"($i + $i)", "($i - 2)", "(($i + 3) * 4)", "(($i & 6) << 1 | ($i & 1))", "(($i << 1) << 2)",
                     "int(uint($i & 255) / 4u)", "int(uint($i & 255) % 8u)", "int((uint($i) & 12u) >> 2)", "($i ^ $i)",
                     "min($i, $i)", "int($r)", "(($i & 63) / 3)"},
                    inner);
    if (depth <= 0) return pick({"x", "y", "z", "c", "u", "v", "0.0", "1.0", "-1.0", "0.5", "m[k & 3]", "g.y"}, inner);
    return pick({"($r + $r)", "($r - $r)", "($r * 2.0 * 0.5)", "(floor($r) * $r)", "(- $r)", "abs($r)", "($r + u + v)",
                 "clamp($r, 0.0, 1.0)", "max(min($r, 1.0), 0.0)", "min($r, $r)", "step($r, $r)", "($c ? $r : $r)",
                 "float($i & 7)", "p[$i & 3]", "table[($i & 7) + 1].y", "float[](1., 2., 4., 8., 3., 5.)[$i & 3]"},
                inner);
}

/// In its forms, $n is the loop's own counter.
std::string ProgramWriter::loop(const Forms& forms, int depth) {
    const std::string counter = fmt::format("i{}", loops_made_++);
    return pick(forms, [&](char kind) {
        if (kind != 'b') return kind == 'n' ? counter : part(kind, 1);
        counters_.push_back(counter);
        std::string body = block(depth - 1);
        counters_.pop_back();
        return body;
    });
}

std::string ProgramWriter::statement(int depth) {
    if (loops_ != Loops::plain && below(5) < 3) return counted_statement(depth);
    const auto fill = [&](char kind) { return part(kind, kind == 'b' ? depth - 1 : 2); };
    switch (below(depth <= 0 ? 4 : 12)) {
        case 0: return pick({"k = $i & 15;"}, fill);
        case 1: return pick({"if ($c) " + way_out() + ";"}, fill);
        case 4: return pick({"if ($c) $b"}, fill);
        case 5: return pick({"if ($c) $b else $b"}, fill);
        case 6: return loop({"for (int $n = 0; $n < 3; ++$n) { m[$n + 1] += 1.0; $b }"}, depth);
        case 7: return loops_ == Loops::limited ? "" : loop({"for (int $n = 0; $n < count; ++$n) $b"}, depth);
        case 8: return loop({"{ int $n = 0; do { ++$n; $b } while ($n < 2); }"}, depth);
        case 9: return pick({"switch ($i & 3) { case 0: $b case 1: $b break; default: $b case 3: $b }"}, fill);
        case 10: return in_function_ ? "" : pick({"y = clamp(f(x, $r), -8.0, 8.0);"}, fill);
        default: return pick({"$v = clamp($r, -8.0, 8.0);"}, fill);
    }
}

/// Each piece of work needs the one before it, so none can be merged with another or leave its loop.
std::string ProgramWriter::counted_statement(int depth) {
    static const Forms work{"s = texture(picture, s.xy); work.x += 1.0;", "s = texture(picture, s.xy); work.x += 1.0;",
                            "row = int(table[row & 63].x); work.y += 1.0;", "root = sqrt(root + 3.0); work.z += 1.0;"};
    static const Forms branches{"if ($o < 2) $b else $b", "if ($o >= count) $b", "if (($o & 1) == 1 && $c) $b",
                                "if ($o == $o || $c) $b", "if (count > 2) $b else $b"};
    static const Forms limited{"for (int $n = 0; $n < 18 && $c; ++$n) $b",
                               "for (int $n = 0; $n < 5 && table[row & 63].y < 1.9; ++$n) $b",
                               "for (int $n = 0; $n < min($i, 4); ++$n) $b",
                               "for (int $n = 0; $n <= clamp($i, 1, 3); ++$n) $b",
                               "for (int $n = 0; $n < ($i & 5); ++$n) $b",
                               "for (int $n = 0; $n < abs($i) % 5; ++$n) $b",
                               "for (int $n = $i & 7; $n > 0; $n -= 2) $b",
                               "for (int $n = $i & 7; $n != 0; --$n) $b",
                               "for (int $n = $i & 15; $n > 0; $n >>= 1) $b",
                               "for (int $n = 1; $n < min($i, 9); $n *= 2) $b",
                               "for (uint $n = uint(n); $n < 9u; $n += 4u) $b",
                               "for (uint $n = 0u; $n < min(uint($i), 3u); ++$n) $b",
                               "for (int $n = n - 1; $n <= n + 1; ++$n) $b",
                               "for (int $n = max(n - 2, 0); $n < min(n + 2, count); ++$n) $b",
                               "for (int $n = 0; $n < (n > 4 ? 4 : n); ++$n) $b",
                               "if (n < 5) for (int $n = 0; $n < n; ++$n) $b",
                               "for (int $n = 0; $n < min($o, 6); ++$n) $b",
                               "for (int $n = max($o, 0); $n < 4; ++$n) $b",
                               "for (float $n = 0.0; $n < clamp($r, 0.0, 1.0); $n += 0.25) $b",
                               "for (float $n = 0.0; $n < 2.0; $n += clamp($r, 0.5, 1.0)) $b",
                               "for (int $n = 0; $n < 17; ++$n) { if ($n >= $i) break; $b }",
                               "for (int $n = 0; $n < 6; $n += $c ? 1 : 3) $b",
                               "{ int $n = 0; do { ++$n; $b } while ($n < 4 && $c); }",
                               "{ int $n = 0; while (true) { if (++$n > 3 || $c) break; $b } }"};
    static const Forms by_uniforms{
        "for (int $n = -count; $n <= count; $n += 3) $b", "for (int $n = min(count, 0); $n < 3; ++$n) $b",
        "for (int $n = 0; $n < max(count, 2) && $c; ++$n) $b", "for (float $n = -u; $n <= u; ++$n) $b",
        "for (int $n = count + 2; $n > 0; --$n) $b"};
    const auto fill = [&](char kind) { return part(kind, kind == 'b' ? depth - 1 : 1); };
    const std::size_t choice = below(depth <= 0 ? 2 : 7);
    if (choice < 2) return pick(work, fill);
    if (choice == 2) return pick(branches, fill);
    return loop(choice == 3 && loops_ == Loops::by_uniforms ? by_uniforms : limited, depth);
}

std::string ProgramWriter::way_out() {
    if (!counters_.empty() && below(4) > 0) return below(2) == 0 ? "break" : "continue";
    if (in_function_) return "return y";
    return below(8) == 0 ? "discard" : "x = -x";
}

std::string ProgramWriter::block(int depth) {
    std::string text = "{ ";
    for (std::size_t i = 1 + below(3); i > 0; --i) text += statement(depth) + ' ';
    return text + '}';
}

}  // namespace drawcost::test
