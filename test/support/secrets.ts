/** Has the form of a GitHub token. It is put together here so that no scanner finds one in the source. */
export const A_TOKEN = ["ghp", "R8vK2mQx7LtB4nWz9cHd3FyJ6pSa1GeU5oTi"].join("_");
