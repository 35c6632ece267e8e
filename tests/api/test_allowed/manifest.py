for name in "gc json linecache math pathimport sys time time_calendar".split():
    require(name)
module("test_allowed.py")
package("vault")
hooks(init="begin")
