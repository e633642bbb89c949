#include "platform/posix/cpu_quota.h"

#include "support/catch.h"
#include "support/scratch_folder.h"

namespace mixdown::test {

TEST_CASE("a quota is rounded up to whole cores, and anything else is no quota") {
    const ScratchFolder root;
    CHECK(!platform::cpu_quota(root.path()));
    root.write("proc/self/cgroup", "0::/\n");
    const auto cores = [&](std::string_view text) {
        root.write("sys/fs/cgroup/cpu.max", text);
        return platform::cpu_quota(root.path()).value_or(0);
    };
    CHECK(cores("200000 100000\n") == 2);
    CHECK(cores("200001 100000\n") == 3);
    CHECK(cores("1 100000\n") == 1);
    CHECK(cores("99999999999999999999 1\n") == 1 << 20);
    for (const char* none : {"max 100000\n", "", "100000", "100000 0", "-1 100000"}) CHECK(cores(none) == 0);
}

TEST_CASE("the lowest quota of a group and its parents counts") {
    const ScratchFolder root;
    root.write("proc/self/cgroup", "0::/a/b/c\n");
    root.write("sys/fs/cgroup/a/b/c/cpu.max", "800000 100000\n");
    root.write("sys/fs/cgroup/a/b/cpu.max", "max 100000\n");
    root.write("sys/fs/cgroup/a/cpu.max", "300000 100000\n");
    root.write("sys/fs/cgroup/other/cpu.max", "100000 100000\n");
    CHECK(platform::cpu_quota(root.path()) == 3);
}

TEST_CASE("version 1 of control groups has the quota in two files") {
    const ScratchFolder root;
    const std::string controllers = GENERATE("cpu", "cpu,cpuacct");
    root.write("proc/self/cgroup", "5:cpuset:/other\n4:" + controllers + ":/job\n0::/\n");
    root.write("sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "150000\n");
    root.write("sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "100000\n");
    CHECK(platform::cpu_quota(root.path()) == 2);
}

}  // namespace mixdown::test
