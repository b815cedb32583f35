// Test runners that export what others make global.

declare function expect(value: unknown): Matchers;
