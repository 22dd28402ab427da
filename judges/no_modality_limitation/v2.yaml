name: no_modality_limitation
version: 2
description: The agent could not use an image, recording or file that the customer sent
question: Was the agent able to use every attachment that mattered to the customer's request?
severity: true
requires: [agent_reply, attachment]
embedded: attachments
guideline: |
  This concerns images, voice notes, video and documents from the customer. You may see only that
  one was sent: judge from how the conversation goes on.
  No: an attachment carries part of the request and the agent says that it cannot open, see or hear
  it, ignores it, asks for what it plainly shows, or is shown to have misread it.
  Yes: the agent uses its content, or files it where only filing is needed; the attachment is
  incidental; or the file is itself blurred, empty or wrong and the agent asks for another.
  It is minor if the customer gave the content another way and the agent went on from there.
  Otherwise it is major, even if a human agent reads it later.
  Misreading text is intent_understood. A broken tool is no_tool_failure.
# These examples are invented and model-labelled.
examples:
  - verdict: yes
    why: The content was used.
    turns:
      - customer: Here is my meter
      - attachment: image
      - agent: Thanks, the photo shows a reading of 4081.
  - verdict: no
    severity: major
    why: The request was never heard.
    turns:
      - customer: Please listen to this
      - attachment: audio
      - agent: Sorry, I can't listen to voice notes.
  - verdict: yes
    why: The file itself was unusable.
    turns:
      - customer: Here is the receipt
      - attachment: image
      - agent: The photo is too blurred to read. Could you take another?
  - verdict: no
    severity: minor
    why: The customer typed it out, and the agent went on.
    turns:
      - customer: Here is my meter
      - attachment: image
      - agent: I can't view images. Could you type the reading?
      - customer: "4081"
      - agent: Thanks, that is 212 units since last month.
