import { testStoreContract } from "../support/store-contract.ts";
import { aMemoryStore } from "./store.ts";

testStoreContract(aMemoryStore);
