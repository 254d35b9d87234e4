// Uses ivboc.hpp from many threads at once, and prints the one drawing that they must agree on.
#include <cstdlib>
#include <fstream>
#include <future>
#include <iostream>
#include <iterator>
#include <vector>

#include <ivboc.hpp>

#define CHECK(claim) ((claim) ? void() : (std::cerr << "false: " #claim "\n", std::exit(1)))

template <typename Work> ivboc_status status_of(Work work) {
    try {
        work();
        return IVBOC_OK;
    } catch (const ivboc::Error &error) {
        CHECK(*error.what());
        return error.status;
    }
}

void check_failures(const ivboc::Bitmap &bitmap, const ivboc::Options &options) {
    CHECK(status_of([] { ivboc::Bitmap::open("missing.png"); }) == IVBOC_ERROR_IO);
    CHECK(status_of([] { ivboc::Bitmap::open(std::string("a\0b", 3)); }) == IVBOC_ERROR_ARGUMENT);
    CHECK(status_of([] { ivboc::Options().set("detail", "11"); }) == IVBOC_ERROR_OPTION);
    ivboc::Cancel cancel;
    cancel.trigger();
    CHECK(status_of([&] { ivboc::vectorize(bitmap, options, nullptr, cancel); }) ==
          IVBOC_ERROR_CANCELLED);
    int thrown = 0;
    try {
        ivboc::vectorize(bitmap, options, [](const char *, float) { throw 7; });
    } catch (int number) {
        thrown = number;
    }
    CHECK(thrown == 7);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    std::ifstream file(argv[1], std::ios::binary);
    const std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    const ivboc::Bitmap shared = ivboc::Bitmap::open(argv[1]);
    const ivboc::Options options;
    const ivboc::Scene scene = ivboc::vectorize(shared);

    auto work = [&] {
        check_failures(shared, options);
        float done = 0;
        auto progress = [&](const char *, float fraction) { done = fraction; };
        CHECK(ivboc::vectorize(shared, options, progress).svg() == scene.svg());
        CHECK(done == 1);
        ivboc::Bitmap own = ivboc::Bitmap::decode(bytes.data(), bytes.size());
        CHECK(ivboc::vectorize(own).file() == scene.file());
        CHECK(scene.layer(0).path_count > 0 && scene.path(0, 0).verb_count > 0);
        CHECK(status_of([&] { scene.layer(scene.info().layer_count); }) == IVBOC_ERROR_ARGUMENT);
    };
    std::vector<std::future<void>> threads;
    for (int i = 0; i < 16; ++i)
        threads.push_back(std::async(std::launch::async, work));
    for (std::future<void> &thread : threads)
        thread.get();

    const uint8_t red[] = {255, 0, 0, 255};
    CHECK(ivboc::vectorize(ivboc::Bitmap::from_rgba(red, 4, 1, 1, 4)).info().width == 1);
    ivboc::Options masked;
    masked.add_mask("All", shared);
    CHECK(std::string(ivboc::vectorize(shared, masked).layer(0).name) == "All");
    std::cout << scene.svg();
}
