import { isOneOf, phrases } from "./phrases.ts";

const WITH_SUBCOMMANDS =
  phrases(`git, gh, glab, hg, svn, jj, npm, pnpm, yarn, bun, deno, npx, pnpx, bunx, corepack, nvm, fnm,
  volta, pip, pip3, pipx, uv, uvx, poetry, pipenv, pdm, conda, mamba, micromamba, pyenv, pixi, cargo, rustup, mvn, mvnw,
  gradle, gradlew, sbt, lein, dotnet, nuget, composer, bundler, rake, rails, flutter, cabal, opam, zig, cmake, bazel,
  bazelisk, meson, nx, turbo, lerna, mise, asdf, nix, brew, apt, apt-get, dnf, yum, apk, pacman, choco, winget, docker,
  docker-compose, podman, podman-compose, nerdctl, kubectl, oc, helm, helmfile, kustomize, minikube, argocd, terraform,
  tofu, terragrunt, pulumi, cdk, aws, gcloud, gsutil, az, doctl, flyctl, vercel, netlify, heroku, wrangler, firebase,
  supabase, vagrant, prisma, drizzle-kit, alembic, flyway, liquibase, knex, dbt, django-admin, systemctl, launchctl, pm2,
  vite, astro, nuxt, ng, expo, eas, fastlane, playwright, cypress, biome, ruff, vitest, golangci-lint, pre-commit, make,
  just, task, go, bundle, gem, mix, swift, dart, pod, next, fly, hatch, stack, serverless, python, python3, node, php,
  gmake, kubeadm, eksctl, skaffold, packer, sam, amplify, railway, sequelize, typeorm, diesel, sqlx, goose, changeset, rye, tsup`);

const OTHERS =
  phrases(`grep, egrep, rg, ripgrep, ag, ack, fd, sed, awk, jq, yq, xargs, curl, wget, httpie, ssh, scp, rsync, rm,
  rmdir, mv, cp, ls, eza, ln, mkdir, chmod, chown, dd, sudo, su, doas, pkill, killall, nohup, tmux, vim, vi, nvim, nano,
  emacs, gzip, unzip, tar, cd, tsc, tsx, ts-node, tsgo, nodemon, jest, mocha, eslint, prettier, oxlint, stylelint, webpack,
  esbuild, rollup, knip, pytest, tox, nox, mypy, pyright, flake8, pylint, isort, virtualenv, python2, twine, uvicorn, gofmt,
  gofumpt, goimports, rustc, rustfmt, gcc, g++, clang, clang-format, ctest, ninja, javac, rspec, rubocop, phpunit, phpstan,
  xcodebuild, swiftlint, adb, psql, pg_dump, dropdb, mysql, sqlite3, mongosh, redis-cli, ansible, ansible-playbook,
  shellcheck, shfmt, ffmpeg, crontab, openssl, gpg, printenv, trash-put, lsof, nc`);

/** Also an everyday word, a language or a function, so the name alone proves nothing. */
const AMBIGUOUS =
  phrases(`make, just, task, go, bundle, gem, mix, swift, dart, pod, next, fly, hatch, stack, serverless,
  python, node, php, ruby, perl, java, bash, sh, zsh, fish, powershell, pwsh, find, sort, cat, bat, head, tail, less, kill,
  touch, cut, tee, diff, watch, sleep, echo, printf, black, trash, tree, timeout, ping, reboot, shutdown`);

const SUBCOMMANDS =
  phrases(`add, am, apply, audit, auth, bench, bisect, branch, build, check, checkout, cherry-pick, ci, clean,
  clippy, clone, close, commit, compose, config, container, cp, create, db, delete, deploy, destroy, dev, diff, dlx, down,
  drain, drop, edit, exec, fetch, filter-branch, fix, fmt, format, freeze, gc, generate, get, i, image, import, init,
  install, issue, kill, link, lint, lock, log, login, logs, merge, migrate, mod, mv, nextest, patch, pip, plan, pop, pr,
  preview, prune, publish, pull, push, rebase, release, remote, remove, repo, reset, restart, restore, revert, rm, rmi,
  rollback, rollout, run, s3, scale, seed, serve, squash, start, stash, state, status, stop, submodule, switch, sync,
  system, tag, test, tidy, typecheck, uninstall, up, update, upgrade, verify, version, vet, volume, watch, worktree,
  artisan, downgrade, reflog, expire, flush, namespace, unpublish, deprecate, dedupe, taint, refresh, force-unlock, cache,
  network, cordon, stamp, eject, vendor, coverage, e2e, filter-repo, update-ref, purge, autoremove, package, secret`);

export function isProgram(name: string): boolean {
  return takesSubcommands(name) || isOneOf(name, OTHERS) || isAmbiguous(name);
}

/** Whether the word, met anywhere in a sentence, can only be a program. */
export function namesProgram(word: string): boolean {
  return isProgram(word) && !isAmbiguous(word);
}

export function isAmbiguous(name: string): boolean {
  return isOneOf(name, AMBIGUOUS);
}

export function takesSubcommands(name: string): boolean {
  return isOneOf(name, WITH_SUBCOMMANDS);
}

export function isSubcommand(word: string): boolean {
  return isOneOf(word, SUBCOMMANDS);
}
