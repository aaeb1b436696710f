#pragma once

#include <map>

#include "runtime/common/csv.hpp"
#include "runtime/common/spelling.hpp"
#include "runtime/data/trials.hpp"

namespace kindred {

// Fails at the table's current row for any other name.
Role role_named(const CsvReader& table, const std::string& phase);

// Sorts the rows of one table or of many into people, task by task. Whatever is contradictory is an InputError at its
// file and row.
class TrialGatherer {
 public:
  // `known` people come first, with their trials added.
  explicit TrialGatherer(std::vector<Participant> known = {});

  struct Whose {
    std::string id;
    std::string condition;
    std::string task;
  };
  // The table's current row. `uneven_remedy` is for an item whose length differs from the person's earlier ones.
  Participant& add(const CsvReader& table, const Whose& whose, Trial trial, std::string_view uneven_remedy);
  // As they were added, with their names not yet settled.
  std::span<Participant> people() { return people_; }

  // What the user has stated, and so is no slip.
  struct Declared {
    bool categories = false;
    bool tasks = false;
  };
  // In order of first appearance, with each name spelled as it most often is.
  std::vector<Participant> finish(Declared declared) &&;

 private:
  class Spellings {
   public:
    void add(const std::string& name) { ++uses_[spelling_key(name)][name]; }
    [[nodiscard]] std::string usual(const std::string& name) const;

   private:
    std::map<std::string, std::map<std::string, std::size_t>> uses_;
  };
  struct Source {
    std::size_t file;
    std::size_t row;
    std::size_t turn;  // counts up whenever a row is of another person than the one before
  };

  std::size_t find_person(const CsvReader& table, const Whose& whose);
  static void note_features(const CsvReader& table, Participant& participant, const Trial& trial,
                            std::string_view uneven_remedy);
  void note_condition(const CsvReader& table, Participant& participant, const std::string& condition);
  [[nodiscard]] CsvRow categories_of(const Participant& participant) const;
  [[nodiscard]] std::string one_of(const CsvRow& choices, const std::string& name, std::string_view column,
                                   Source source) const;
  void refuse_pasted_rows(const Participant& participant, const std::vector<Source>& sources) const;
  void refuse_shared_id(const Participant& participant, const std::vector<Source>& sources) const;
  static void put_in_order(Participant& participant, std::vector<Source>& sources);
  void settle_names(Participant& participant, const std::vector<Source>& sources) const;
  [[noreturn]] void fail_at(Source source, std::string_view message) const;

  bool is_export_;  // whose names are as a config gave them
  std::vector<Participant> people_;
  std::vector<std::vector<Source>> sources_;  // of each person's trials
  std::vector<std::string> files_;
  std::map<std::string, std::string> ids_;                            // by their spelling keys
  std::map<std::pair<std::string, std::string>, std::size_t> index_;  // by those of the ID and the task
  std::size_t last_person_ = 0;
  std::size_t turn_ = 0;
  Spellings categories_;
  Spellings conditions_;
  Spellings segments_;
  Spellings tasks_;
};

}  // namespace kindred
