- id: package-unpublish
  when: { program: [npm, pnpm, yarn, bun, vsce, ovsx], args: [unpublish] }
  unless: { text: '--registry[= ]https?://(localhost|127\.0\.0\.1)' }
  action: ask
  why: withdraws a published version, which breaks its dependants and can never be published again.
  instead: npm deprecate NAME@VERSION "Use the next version"
  examples:
    stop: [npm unpublish shop@1.0.0, pnpm unpublish shop --force]
    pass: [npm uninstall shop, 'npm unpublish shop --registry http://localhost:4873']

- id: package-yank
  when: { program: [cargo, gem], args: [yank], noFlag: --undo }
  action: ask
  why: withdraws a published version from everyone who would install it.
  instead: to publish a fixed version
  examples:
    stop: [cargo yank --version 1.0.0, gem yank shop -v 1.0.0]
    pass: [cargo yank --version 1.0.0 --undo]

- id: package-delete
  when: { program: [dotnet, nuget, pod, mix], text: '(^|nuget |trunk )delete |\bhex\.publish .*--revert' }
  action: ask
  why: withdraws a published version from everyone who would install it.
  instead: to publish a fixed version
  examples:
    stop: [dotnet nuget delete Shop 1.0.0, pod trunk delete Shop 1.0.0]
    pass: [dotnet nuget locals all --clear]

- id: package-owner-remove
  when: { program: [npm, pnpm], args: [owner|author|access, rm|remove|revoke] }
  action: ask
  why: takes away the right to publish the package.
  instead: npm owner ls NAME
  examples:
    stop: [npm owner rm maintainer shop, npm author rm maintainer shop]
    pass: [npm owner ls shop]

- id: package-owner-remove-flag
  when: { program: [cargo, gem], args: [owner], anyFlag: [-r, --remove] }
  action: ask
  why: takes away the right to publish the package.
  instead: to list the owners, and show them to the user first
  examples:
    stop: [cargo owner --remove maintainer shop, gem owner shop -r maintainer@example.com]
    pass: [cargo owner --list shop, gem owner shop]

- id: image-unpublish
  when: { program: [crane, skopeo, regctl, oras], args: ['**', delete] }
  action: ask
  why: deletes a published image that deployments may still pull.
  instead: to check first that no deployment uses the image
  examples:
    stop: ['crane delete registry.example.com/shop:1.0']
    pass: [crane ls registry.example.com/shop]
