// The base of tests that read public data files, which are not part of the project.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

namespace fernbench::test {

class SampleDataTest : public testing::Test {
protected:
    void SetUp() override {
        const char* folder = std::getenv("FERNBENCH_SAMPLE_DATA");
        if (folder == nullptr) {
            GTEST_SKIP() << "FERNBENCH_SAMPLE_DATA is not set";
        }
        folder_ = folder;
    }

    std::string sample(const std::string& name) const { return folder_ + "/" + name; }

private:
    std::string folder_;
};

} // namespace fernbench::test
