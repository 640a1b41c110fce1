// A Pi package in a git repository that is served on loopback.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";

/** `publish` commits files. Pi clones `source` to `clone`. */
export async function serveGitPackage(world, name) {
  const folder = join(world.dir, "repositories", name);
  const git = (...words) => execFileSync("git", words, { cwd: folder, env: world.env });
  function publish(files) {
    for (const [path, content] of Object.entries(files)) world.write(join(folder, path), content);
    git("init", "--quiet");
    git("add", "--all");
    git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message=files");
    git("update-server-info");
  }
  const server = createServer(({ url }, response) =>
    readFile(join(folder, ".git", url.split("?")[0].replace(`/owner/${name}.git`, ""))).then(
      (content) => response.end(content),
      () => response.writeHead(404).end(),
    ),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  world.onClose(() => server.close().closeAllConnections());
  const source = `git:http://127.0.0.1:${server.address().port}/owner/${name}.git`;
  return { source, publish, clone: join(world.agentDir, "git/127.0.0.1/owner", name) };
}
