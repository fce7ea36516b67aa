# The targets of the shell-script loop, on top of `hookbin loop`. Copy this to the top of the repository, or into loop/.
# make exits 2 whenever a target fails, so a scheduler should call hookbin itself.

HOOKBIN_BIN ?= hookbin

.PHONY: status tick queue trust audit goals retro clean-worktrees

status tick queue trust audit goals retro:
	@"$(HOOKBIN_BIN)" loop $@

clean-worktrees:
	@"$(HOOKBIN_BIN)" loop clean
