// Counts the words of stdin, and says how far each is from the most frequent.
#include <algorithm>
#include <iomanip>
#include <iostream>
#include <map>
#include <numeric>
#include <string>
#include <vector>

__attribute__((noinline)) int distance(const std::string &a, const std::string &b) {
    std::vector<int> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (char c : a) {
        int diagonal = row[0]++;
        for (size_t j = 1; j < row.size(); j++) {
            int replaced = diagonal + (c != b[j - 1]);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

int main() {
    std::map<std::string, int> counts;
    for (std::string word; std::cin >> word;) counts[word]++;
    std::vector<std::pair<std::string, int>> ranked(counts.begin(), counts.end());
    std::stable_sort(ranked.begin(), ranked.end(), [](auto &a, auto &b) { return a.second > b.second; });
    for (auto &entry : ranked) std::cout << entry.first << ' ' << entry.second << '\n';
    for (auto &entry : ranked)
        std::cout << std::setw(8) << std::setprecision(3) << distance(entry.first, ranked[0].first) / 7.0 << '\n';
}
