// The stages that turn log-similarities into log-odds. Inputs are numbered in the order of the steps that read them,
// so a stage changes the derivatives by earlier inputs and writes those by its own.

template <class V>
class PowerStage final : public Stage<V> {
 public:
  PowerStage(step::Power step, std::size_t row_count) : step_(step), row_count_(row_count) {}

  void apply(const V* inputs, std::size_t /*first_probe*/, Rows<V> rows) override {
    const V power = inputs[step_.input];
    for (std::size_t row = 0; row < row_count_; ++row) {
      V* const own = rows.slope(row, step_.input);
      V* const values = rows.value(row);
      for (std::size_t item = 0; item < chunk; ++item) own[item] = values[item];
      for (V* earlier = values; earlier != own; ++earlier) *earlier *= power;
    }
  }

 private:
  step::Power step_;
  std::size_t row_count_;
};

template <class V>
class ChoiceStage final : public Stage<V> {
 public:
  explicit ChoiceStage(std::size_t categories) : last_(categories - 1) {}

  void apply(const V* /*inputs*/, std::size_t /*first_probe*/, Rows<V> rows) override {
    const V* const last = rows.value(last_);
    for (V* row = rows.value(0); row != last; row += rows.stride()) {
      for (std::size_t column = 0; column < rows.stride(); column += chunk) {
        for (std::size_t item = 0; item < chunk; ++item) row[column + item] -= last[column + item];
      }
    }
  }

 private:
  std::size_t last_;
};

template <class V>
class ThresholdStage final : public Stage<V> {
 public:
  explicit ThresholdStage(step::Threshold step) : step_(step) {}

  void apply(const V* inputs, std::size_t /*first_probe*/, Rows<V> rows) override {
    const V log_k = inputs[step_.input];
    V* const own = rows.slope(0, step_.input);
    for (std::size_t item = 0; item < chunk; ++item) {
      rows.value(0)[item] -= log_k;
      own[item] = all<V>(-1);
    }
  }

 private:
  step::Threshold step_;
};

// Makes the stage for each kind of step.
template <class V>
struct StageMaker {
  using Made = std::unique_ptr<Stage<V>>;

  const Design& design;
  double largest_sensitivity;

  [[nodiscard]] std::size_t row_count() const { return design.task == Task::recognition ? 1 : design.categories(); }

  Made operator()(const step::SummedSimilarity& step) const {
    if (TableSimilarity<V>::suits(step, design, largest_sensitivity))
      return std::make_unique<TableSimilarity<V>>(step, design);
    return std::make_unique<DistanceSimilarity<V>>(step, design);
  }
  Made operator()(step::Power step) const { return std::make_unique<PowerStage<V>>(step, row_count()); }
  Made operator()(step::Choice /*step*/) const { return std::make_unique<ChoiceStage<V>>(design.categories()); }
  Made operator()(step::Threshold step) const { return std::make_unique<ThresholdStage<V>>(step); }
};
