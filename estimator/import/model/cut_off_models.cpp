#include "estimator/import/model/cut_off_models.h"
namespace drawcost {
void refuse_if_cut_off(const FileData&) {}
}  // namespace drawcost
