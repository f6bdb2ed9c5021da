#include <perdure/io/read_points.hpp>

int main(int count, char** words) { return count == 2 && perdure::io::read_points(words[1]).size() > 0 ? 0 : 1; }
