// The functions of `words`. Two kinds of unwinding meet here, and neither may cross the other:
//
// - A C++ exception must not reach the VM. guarded() hands it to kiln_fail(), which returns.
// - A Python error is a longjmp, which skips destructors. So while any is pending, the API is
//   called inside kiln_protect().
#include "words.h"

#include <algorithm>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

struct Counts : std::map<std::string, int64_t> {};

namespace {

using Ranking = std::vector<std::pair<std::string, int64_t>>;

template <typename Body> KilnValue guarded(KilnVm *vm, Body body) {
    try {
        return body();
    } catch (const std::bad_alloc &) {
        return kiln_fail(vm, &kiln_memory_error, "the C++ heap is full");
    } catch (const std::invalid_argument &error) {
        return kiln_fail(vm, &kiln_value_error, "%s", error.what());
    } catch (const std::exception &error) {
        return kiln_fail(vm, &kiln_runtime_error, "%s", error.what());
    }
}

Ranking rank(const Counts *counts, int64_t most) {
    if (most < 0)
        throw std::invalid_argument("most must not be negative");
    Ranking ranking = counts ? Ranking(counts->begin(), counts->end()) : Ranking();
    std::sort(ranking.begin(), ranking.end(), [](const auto &left, const auto &right) {
        return left.second != right.second ? left.second > right.second : left.first < right.first;
    });
    if (static_cast<uint64_t>(most) < ranking.size())
        ranking.resize(static_cast<size_t>(most));
    return ranking;
}

// NULL on failure, which the VM raises when the native function has returned it.
KilnValue to_list(KilnVm *vm, const Ranking &ranking) {
    struct Job {
        const Ranking &ranking;
        KilnValue list;
    } job{ranking, nullptr};
    auto fill = [](KilnVm *vm, void *data) {
        Job &job = *static_cast<Job *>(data);
        job.list = kiln_list(vm, 0, nullptr);
        for (const auto &entry : job.ranking) {
            KilnValue pair[] = {kiln_string(vm, entry.first.c_str()), kiln_int(vm, entry.second)};
            kiln_append(vm, job.list, kiln_tuple(vm, 2, pair));
        }
    };
    return kiln_protect(vm, fill, &job) == KILN_OK ? job.list : nullptr;
}

} // namespace

KilnValue tally_new(KilnVm *vm, void *object, const KilnArg *args) {
    return kiln_value(object);
}

KilnValue tally_add(KilnVm *vm, void *object, const KilnArg *args) {
    Counts *&counts = static_cast<Tally *>(object)->counts;
    return guarded(vm, [&] {
        if (!counts)
            counts = new Counts;
        std::istringstream text(args[0].as_string);
        for (std::string word; text >> word;)
            ++(*counts)[word];
        return KILN_NONE;
    });
}

KilnValue tally_commonest(KilnVm *vm, void *object, const KilnArg *args) {
    const Counts *counts = static_cast<Tally *>(object)->counts;
    return guarded(vm, [&] { return to_list(vm, rank(counts, args[0].as_int)); });
}

void tally_finalize(void *object) {
    delete static_cast<Tally *>(object)->counts;
}
