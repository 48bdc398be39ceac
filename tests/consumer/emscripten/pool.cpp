// This compiles only where there are threads.

#include <boost/asio/thread_pool.hpp>

#include <sceneflow/sceneflow.hpp>

struct Game {
  boost::asio::thread_pool pool{1};
};

sceneflow::Task bake(sceneflow::Context<Game>& self) {
  co_await self.offload(self.controller().pool.get_executor(), [] {});
  co_return sceneflow::success();
}
