#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <future>
#include <iostream>
#include <thread>

int main() {
	auto copy = std::filesystem::temp_directory_path() / "copy";
	std::filesystem::copy_file("data.txt", copy);
	std::filesystem::resize_file(copy, 5);
	auto read = std::async(std::launch::async, [&] {
		std::this_thread::sleep_for(std::chrono::milliseconds(1));
		std::string word;
		std::ifstream(copy) >> word;
		return word;
	});
	std::cout << read.get() << ' ' << std::system("true") << '\n';
}
