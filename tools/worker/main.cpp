#include "estimator/import/services.h"

int main() { return drawcost::serve_jobs(drawcost::import_services()); }
