import { create } from "zustand";

/** What the list of providers is narrowed to. `/login NAME` sets it before the list is there. */
export const useProviderSearch = create<string>(() => "");
