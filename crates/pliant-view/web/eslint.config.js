import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    rules: {
      // The type checker knows the browser's globals, and reports the names that are not there.
      "no-undef": "off",
      eqeqeq: "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Users' names must stay text: set textContent.",
        })),
      ],
    },
  },
];
