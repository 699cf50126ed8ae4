// The shapes of the messages, as `../messages.rs` and `../frame.rs` write them. Only tsc reads this.

/**
 * @typedef {import("../../drawing/table.js").Tile} Tile
 * @typedef {{key: string, label: string, choices: [string, string][]}} OfferedRule
 * @typedef {{title: string, summary: string, emblem: [string, string][], paragraphs: [string, string][]}} Guide
 * @typedef {{name: string, seats: number, has_teams: boolean, guide: Guide, offered_rules: OfferedRule[],
 *   usual_rules: Record<string, string>}} Game
 *
 * @typedef {{game: string, id: number, tag: string}} TableName
 * @typedef {{kind: "player" | "kept" | "bot" | "stand_in" | "away" | "open", name?: string | null,
 *   level?: string | null, is_bot?: boolean}} ListedSeat
 * @typedef {{id: number, tag: string, state: "waiting" | "playing" | "abandoned", seats: ListedSeat[],
 *   remark: string}} ListedTable
 * @typedef {{game: string, problem: string | null, has_levels: boolean, allows_spectators: boolean,
 *   tables: ListedTable[], unlisted: number}} Room
 *
 * @typedef {{name: string, caption: string, piece: Tile | null, tricks: number, is_turn: boolean,
 *   hand_size: number, laid: Tile[] | null}} SeatFrame
 * @typedef {{type: "frame", pause: number | null, news: string | null, headline: string, score: string,
 *   seats: SeatFrame[], rows: [string, Tile[]][], tiles: Tile[], board_width: number | null,
 *   latest: number | null, last_trick: [number, [number, Tile[]][]] | null}} Frame
 * @typedef {{label: string, tiles: string[], is_wager: boolean, menu: string | null}} Choice
 * @typedef {{type: "question", number: number, text: string, detail: string, is_fleeting: boolean,
 *   slots: string[], combines_tiles: boolean, choices: Choice[], declining: number | null}} Question
 * @typedef {{type: "hint", question: number, choice: number | null, tiles: string[], advice: string,
 *   why: string | null}} Hint
 * @typedef {{count: number, entries: {side: string, total: number, note: string}[]}[]} Sheet
 * @typedef {{type: "sheets", deals: Sheet, games: Sheet}} Sheets
 * @typedef {{type: "over", verdict: "win" | "loss" | "draw" | null, points: [string, number][],
 *   review: string | null, asks_again: boolean}} Result
 * @typedef {{type: "line", kind: "news" | "notice" | "chat", from?: string, text: string}} Line
 * @typedef {{type: "seats", table: ListedTable, offline: string[], gives_hints: boolean}} Seats
 * @typedef {{type: "seated", token: string, table: TableName, name: string, is_watching: boolean}} Seated
 * @typedef {{type: "closed", reason: string, may_return: boolean}} Closed
 *
 * @typedef {Frame | Question | Sheets | Result | {type: "withdrawn"}
 *   | {type: "began", rules: Record<string, string>}} GameMessage
 * @typedef {GameMessage | Hint | Line | Seats | Seated | Closed | {type: "ping"} | {type: "lobby", rooms: Room[]}
 *   | {type: "refused", reason: string}} Message
 * @typedef {{type: string} & Record<string, unknown>} Request
 *
 * @typedef {{sit: (opening: Request) => void, games: Game[]}} App
 */

export {};
