def test_our_modules_are_imported_plainly_and_the_users_tests_are_still_rewritten(pytester):
    pytester.makepyfile(
        agent="class Agent:\n    def run(self, env): ...",
        test_own="""
        def test_imports():
            import pytest_stwab.runner.runner as ours
            assert "@pytest_ar" not in vars(ours)
            assert "@pytest_ar" in globals()
        """,
    )
    pytester.runpytest_subprocess("--stwab-agent=agent:Agent", "-n0", "test_own.py").assert_outcomes(passed=1)
