drawcost_layer(rules USES estimator)
drawcost_registry(rules FUNCTION rules::all_rules TYPE Rule HEADER rules/rule.h SUFFIX _rule
                  FILES shader/*.cpp mesh/*.cpp texture/*.cpp material/*.cpp pass/*.cpp frame/*.cpp gate/*.cpp)
