# [profile]
include(default)

[platform_requires]
boost/1.81.0
yaml-cpp/0.7.0
pugixml/1.13
# [/profile]
