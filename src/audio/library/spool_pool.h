// Temporary files for decoded sound. Each sound lies in one piece, so a file has one writer at a time.
#pragma once

#include <list>
#include <memory>
#include <mutex>

#include "audio/bytes/scratch_file.h"

namespace mixdown::audio {

/// Has as many files as have had writers at once. Any thread may call it.
class SpoolPool {
    using Files = std::list<std::shared_ptr<ScratchFile>>;

public:
    /// The sole right to append to one file. What is in it can be read for as long as the file is kept.
    class Loan {
    public:
        explicit Loan(SpoolPool& pool) : pool_(pool) {
            const std::lock_guard lock(pool_.mutex_);
            if (pool_.idle_.empty()) pool_.idle_.push_back(std::make_shared<ScratchFile>());
            taken_.splice(taken_.begin(), pool_.idle_, pool_.idle_.begin());
        }
        Loan(const Loan&) = delete;
        Loan& operator=(const Loan&) = delete;
        ~Loan() {
            const std::lock_guard lock(pool_.mutex_);
            pool_.idle_.splice(pool_.idle_.begin(), taken_);
        }

        [[nodiscard]] const std::shared_ptr<ScratchFile>& file() const { return taken_.front(); }

    private:
        SpoolPool& pool_;
        Files taken_;
    };

    [[nodiscard]] Loan borrow() { return Loan(*this); }

private:
    std::mutex mutex_;
    Files idle_;
};

}  // namespace mixdown::audio
