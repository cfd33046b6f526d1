/** How tools that keep secrets in a repository begin what they have encrypted. */
const OWN_PREFIX = [
  // kubeseal starts with the length of its RSA-wrapped key, in two bytes.
  /^A[Qg][A-D][A-Za-z0-9+/]{160}/,
  // AWS KMS, Google Cloud KMS, `openssl enc`, and age in base64.
  /^(?:AQICAH|AQECAH|CiQA|U2FsdGVkX1|YWdlLWVuY3J5cHRpb24)[A-Za-z0-9+/]{20}/,
  // SOPS, Jasypt, eyaml, EJSON, dotenvx, Vault's transit engine and Spring Cloud Config.
  /^(?:ENC[[(]|EJ\[|encrypted:|vault:v\d+:|\{cipher\})/,
];

/** What stands just before the encoded part of one. */
const LEAD =
  /(?:ENC\[\w+,(?:data:)?|ENC\(|EJ\[[\w:+/=]{1,120}:|encrypted:|vault:v\d+:|\{cipher\}|\$ANSIBLE_VAULT;[\w.;-]{1,80}\s+)$/;

export function isCiphertext(value: string, lead = ""): boolean {
  return OWN_PREFIX.some((prefix) => prefix.test(value)) || LEAD.test(lead);
}
