AWSTemplateFormatVersion: "2010-09-09"
Description: scanroute's buckets, its event queue, and a policy for each role.

Parameters:
  InboxBucket: {Type: String, MinLength: 3, Description: "Scanners upload here."}
  StateBucket: {Type: String, MinLength: 3, Description: "Decisions, receipts, originals and learnt models."}
  ReviewBucket: {Type: String, MinLength: 3, Description: "What the model was unsure of."}
  RejectedBucket: {Type: String, MinLength: 3, Description: "What could not be read."}
  SortedBucket: {Type: String, MinLength: 3, Description: "What was routed."}
  # "no" uses the existing bucket of that name as it is. An existing inbox must be versioned.
  CreateInbox: {Type: String, AllowedValues: ["yes", "no"], Default: "yes"}
  CreateState: {Type: String, AllowedValues: ["yes", "no"], Default: "yes"}
  CreateReview: {Type: String, AllowedValues: ["yes", "no"], Default: "yes"}
  CreateRejected: {Type: String, AllowedValues: ["yes", "no"], Default: "yes"}
  CreateSorted: {Type: String, AllowedValues: ["yes", "no"], Default: "yes"}
  KmsKeyArn: {Type: String, Default: "", Description: "A key of yours for the buckets. Without one, S3's own."}

Conditions:
  NewInbox: !Equals [!Ref CreateInbox, "yes"]
  NewState: !Equals [!Ref CreateState, "yes"]
  NewReview: !Equals [!Ref CreateReview, "yes"]
  NewRejected: !Equals [!Ref CreateRejected, "yes"]
  NewSorted: !Equals [!Ref CreateSorted, "yes"]
  OwnKey: !Not [!Equals [!Ref KmsKeyArn, ""]]

Resources:
  # No lifecycle rule here can expire an upload: the fleet removes each one, once it is delivered.
  Inbox:
    Type: AWS::S3::Bucket
    Condition: NewInbox
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    DependsOn: EventsPolicy
    Properties:
      BucketName: !Ref InboxBucket
      VersioningConfiguration: {Status: Enabled}
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - BucketKeyEnabled: true
            ServerSideEncryptionByDefault:
              !If [OwnKey, {SSEAlgorithm: "aws:kms", KMSMasterKeyID: !Ref KmsKeyArn}, {SSEAlgorithm: AES256}]
      LifecycleConfiguration:
        Rules:
          - {Status: Enabled, AbortIncompleteMultipartUpload: {DaysAfterInitiation: 7}}
      NotificationConfiguration:
        QueueConfigurations: [{Event: "s3:ObjectCreated:*", Queue: !GetAtt Events.Arn}]
  State:
    Type: AWS::S3::Bucket
    Condition: NewState
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketName: !Ref StateBucket
      VersioningConfiguration: {Status: Enabled}
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - BucketKeyEnabled: true
            ServerSideEncryptionByDefault:
              !If [OwnKey, {SSEAlgorithm: "aws:kms", KMSMasterKeyID: !Ref KmsKeyArn}, {SSEAlgorithm: AES256}]
      LifecycleConfiguration:
        Rules:
          - {Status: Enabled, AbortIncompleteMultipartUpload: {DaysAfterInitiation: 7}}
          # Notes of work that is done. Their delete markers would slow each listing.
          - Status: Enabled
            Prefix: pending/
            NoncurrentVersionExpiration: {NoncurrentDays: 1}
            ExpiredObjectDeleteMarker: true
  Review:
    Type: AWS::S3::Bucket
    Condition: NewReview
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketName: !Ref ReviewBucket
      VersioningConfiguration: {Status: Enabled}
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - BucketKeyEnabled: true
            ServerSideEncryptionByDefault:
              !If [OwnKey, {SSEAlgorithm: "aws:kms", KMSMasterKeyID: !Ref KmsKeyArn}, {SSEAlgorithm: AES256}]
      LifecycleConfiguration:
        Rules:
          - {Status: Enabled, AbortIncompleteMultipartUpload: {DaysAfterInitiation: 7}}
  Rejected:
    Type: AWS::S3::Bucket
    Condition: NewRejected
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketName: !Ref RejectedBucket
      VersioningConfiguration: {Status: Enabled}
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - BucketKeyEnabled: true
            ServerSideEncryptionByDefault:
              !If [OwnKey, {SSEAlgorithm: "aws:kms", KMSMasterKeyID: !Ref KmsKeyArn}, {SSEAlgorithm: AES256}]
      LifecycleConfiguration:
        Rules:
          - {Status: Enabled, AbortIncompleteMultipartUpload: {DaysAfterInitiation: 7}}
  Sorted:
    Type: AWS::S3::Bucket
    Condition: NewSorted
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketName: !Ref SortedBucket
      VersioningConfiguration: {Status: Enabled}
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - BucketKeyEnabled: true
            ServerSideEncryptionByDefault:
              !If [OwnKey, {SSEAlgorithm: "aws:kms", KMSMasterKeyID: !Ref KmsKeyArn}, {SSEAlgorithm: AES256}]
      LifecycleConfiguration:
        Rules:
          - {Status: Enabled, AbortIncompleteMultipartUpload: {DaysAfterInitiation: 7}}

  Events:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadEvents.Arn, maxReceiveCount: 5}
  DeadEvents:
    Type: AWS::SQS::Queue
    Properties: {SqsManagedSseEnabled: true, MessageRetentionPeriod: 1209600}
  EventsPolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref Events]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: s3.amazonaws.com}
            Action: sqs:SendMessage
            Resource: !GetAtt Events.Arn
            Condition:
              ArnEquals: {"aws:SourceArn": !Sub "arn:${AWS::Partition}:s3:::${InboxBucket}"}
              StringEquals: {"aws:SourceAccount": !Ref "AWS::AccountId"}

  # At start each role but the console lists the inbox and the state, and the first one writes identity.1.
  # S3 answers 403 for a missing key without ListBucket, and for a missing version without ListBucketVersions.
  # Whoever needs an original that has expired in the state looks in the inbox, then where it was delivered.
  IntakePolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: ["s3:ListBucket", "s3:ListBucketVersions", "s3:GetBucketVersioning", "s3:GetObjectVersion"]
            Resource:
              - !Sub "arn:${AWS::Partition}:s3:::${InboxBucket}"
              - !Sub "arn:${AWS::Partition}:s3:::${InboxBucket}/*"
          - Effect: Allow
            Action: ["s3:ListBucket", "s3:ListBucketVersions", "s3:GetObject"]
            Resource:
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/*"
          - Effect: Allow
            Action: ["s3:ListBucket"]
            Resource: !Sub "arn:${AWS::Partition}:s3:::${ReviewBucket}"
          - Effect: Allow
            Action: ["s3:PutObject"]
            Resource:
              - !Sub "arn:${AWS::Partition}:s3:::${InboxBucket}/mailboxes/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/identity.1"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/mailboxes/*"
          - Effect: Allow
            Action: ["s3:DeleteObjectVersion"]
            Resource:
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/originals/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/stems/*"
          - Effect: Allow
            Action: ["sqs:ReceiveMessage", "sqs:DeleteMessage"]
            Resource: !GetAtt Events.Arn
  PreparePolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: ["s3:ListBucket", "s3:ListBucketVersions", "s3:GetBucketVersioning", "s3:GetObjectVersion"]
            Resource:
              - !Sub "arn:${AWS::Partition}:s3:::${InboxBucket}"
              - !Sub "arn:${AWS::Partition}:s3:::${InboxBucket}/*"
          - Effect: Allow
            Action: ["s3:ListBucket", "s3:GetObject"]
            Resource:
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/*"
          - Effect: Allow
            Action: ["s3:PutObject"]
            Resource:
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/identity.1"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/originals/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/hashes/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/pending/*"
          - Effect: Allow
            Action: ["s3:DeleteObject"]
            Resource: !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/pending/*"
  ClassifyPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: ["s3:ListBucket", "s3:ListBucketVersions", "s3:GetBucketVersioning", "s3:GetObjectVersion"]
            Resource:
              - !Sub "arn:${AWS::Partition}:s3:::${InboxBucket}"
              - !Sub "arn:${AWS::Partition}:s3:::${InboxBucket}/*"
          - Effect: Allow
            Action: ["s3:ListBucket", "s3:GetObject"]
            Resource:
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/*"
              - !Sub "arn:${AWS::Partition}:s3:::${SortedBucket}"
              - !Sub "arn:${AWS::Partition}:s3:::${SortedBucket}/*"
          - Effect: Allow
            Action: ["s3:ListBucketVersions"]
            Resource: !Sub "arn:${AWS::Partition}:s3:::${StateBucket}"
          - Effect: Allow
            Action: ["s3:PutObject"]
            Resource:
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/identity.1"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/examples/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/models/*"
          - Effect: Allow
            Action: ["s3:DeleteObjectVersion"]
            Resource: !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/examples/*"
          - Effect: Allow
            Action: ["s3:DeleteObject"]
            Resource: !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/lessons/*"
          # What waits there is run again after a retraining.
          - Effect: Allow
            Action: ["s3:ListBucket"]
            Resource: !Sub "arn:${AWS::Partition}:s3:::${ReviewBucket}"
          # While the roles' settings differ, this one also prepares and decides.
          - Effect: Allow
            Action: ["s3:PutObject"]
            Resource:
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/originals/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/hashes/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/pending/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/decisions/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/configs/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/stems/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/invoices/*"
          - Effect: Allow
            Action: ["s3:DeleteObject"]
            Resource: !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/pending/*"
  TextPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: ["s3:ListBucket", "s3:ListBucketVersions", "s3:GetObjectVersion"]
            Resource:
              - !Sub "arn:${AWS::Partition}:s3:::${InboxBucket}"
              - !Sub "arn:${AWS::Partition}:s3:::${InboxBucket}/*"
          - Effect: Allow
            Action: ["s3:ListBucket", "s3:GetObject"]
            Resource:
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/*"
              - !Sub "arn:${AWS::Partition}:s3:::${SortedBucket}"
              - !Sub "arn:${AWS::Partition}:s3:::${SortedBucket}/*"
          - Effect: Allow
            Action: ["s3:PutObject"]
            Resource:
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/identity.1"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/readings/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/invoices/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/senders/*"
          - Effect: Allow
            Action: ["s3:DeleteObject"]
            Resource: !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/senders/*"
          # It takes back what it has read of an upload that was erased meanwhile.
          - Effect: Allow
            Action: ["s3:ListBucketVersions"]
            Resource: !Sub "arn:${AWS::Partition}:s3:::${StateBucket}"
          - Effect: Allow
            Action: ["s3:DeleteObjectVersion"]
            Resource:
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/readings/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/invoices/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/senders/*"
  DeliverPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          # A file that is too large goes from the inbox straight to `rejected`.
          - Effect: Allow
            Action: ["s3:ListBucket", "s3:ListBucketVersions", "s3:GetBucketVersioning", "s3:GetObjectVersion", "s3:DeleteObjectVersion"]
            Resource:
              - !Sub "arn:${AWS::Partition}:s3:::${InboxBucket}"
              - !Sub "arn:${AWS::Partition}:s3:::${InboxBucket}/*"
          - Effect: Allow
            Action: ["s3:ListBucket", "s3:GetObject"]
            Resource:
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/*"
          - Effect: Allow
            Action: ["s3:PutObject"]
            Resource:
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/identity.1"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/originals/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/pending/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/decisions/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/configs/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/receipts/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/stems/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/invoices/*"
              # It notices a restore of the state, and catches up.
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/restores/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/hashes/*"
          - Effect: Allow
            Action: ["s3:ListBucketVersions"]
            Resource: !Sub "arn:${AWS::Partition}:s3:::${StateBucket}"
          - Effect: Allow
            Action: ["s3:DeleteObjectVersion"]
            Resource: !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/restores/*"
          - Effect: Allow
            Action: ["s3:DeleteObject"]
            Resource: !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/pending/*"
          - Effect: Allow
            Action: ["s3:ListBucket", "s3:GetObject", "s3:PutObject", "s3:DeleteObject"]
            Resource:
              - !Sub "arn:${AWS::Partition}:s3:::${ReviewBucket}"
              - !Sub "arn:${AWS::Partition}:s3:::${ReviewBucket}/*"
              - !Sub "arn:${AWS::Partition}:s3:::${RejectedBucket}"
              - !Sub "arn:${AWS::Partition}:s3:::${RejectedBucket}/*"
              - !Sub "arn:${AWS::Partition}:s3:::${SortedBucket}"
              - !Sub "arn:${AWS::Partition}:s3:::${SortedBucket}/*"
  ConsolePolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: ["s3:ListBucket", "s3:ListBucketVersions", "s3:GetBucketVersioning", "s3:GetObjectVersion", "s3:GetObject", "s3:PutObject", "s3:DeleteObjectVersion"]
            Resource:
              - !Sub "arn:${AWS::Partition}:s3:::${InboxBucket}"
              - !Sub "arn:${AWS::Partition}:s3:::${InboxBucket}/*"
          - Effect: Allow
            Action: ["s3:ListBucket", "s3:ListBucketVersions", "s3:GetObject"]
            Resource:
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/*"
              - !Sub "arn:${AWS::Partition}:s3:::${ReviewBucket}"
              - !Sub "arn:${AWS::Partition}:s3:::${ReviewBucket}/*"
              - !Sub "arn:${AWS::Partition}:s3:::${RejectedBucket}"
              - !Sub "arn:${AWS::Partition}:s3:::${RejectedBucket}/*"
              - !Sub "arn:${AWS::Partition}:s3:::${SortedBucket}"
              - !Sub "arn:${AWS::Partition}:s3:::${SortedBucket}/*"
          - Effect: Allow
            Action: ["s3:PutObject"]
            Resource:
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/originals/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/pending/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/decisions/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/configs/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/receipts/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/invoices/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/lessons/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/models/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/classes/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/senders/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/erasures/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/sessions/*"
          # Erasing and signing out. Receipts and models cannot be deleted.
          - Effect: Allow
            Action: ["s3:DeleteObjectVersion"]
            Resource:
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/originals/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/origins/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/hashes/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/pending/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/decisions/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/stems/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/invoices/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/lessons/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/examples/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/readings/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/senders/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/erasures/*"
              - !Sub "arn:${AWS::Partition}:s3:::${StateBucket}/sessions/*"
              - !Sub "arn:${AWS::Partition}:s3:::${ReviewBucket}/*"
              - !Sub "arn:${AWS::Partition}:s3:::${RejectedBucket}/*"
              - !Sub "arn:${AWS::Partition}:s3:::${SortedBucket}/*"
  KeyPolicy:
    Type: AWS::IAM::ManagedPolicy
    Condition: OwnKey
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: ["kms:Decrypt", "kms:GenerateDataKey"]
            Resource: !Ref KmsKeyArn
            Condition: {StringEquals: {"kms:ViaService": !Sub "s3.${AWS::Region}.amazonaws.com"}}

Outputs:
  Config:
    Description: scanroute.yaml for this stack.
    Value: !Sub |
      inbox: s3://${InboxBucket}/
      state: s3://${StateBucket}/
      review: s3://${ReviewBucket}/
      rejected: s3://${RejectedBucket}/
      routes:
        - to: s3://${SortedBucket}/{label}/
      intake:
        queue: ${Events}
  QueueName: {Value: !GetAtt Events.QueueName}
  IntakePolicy: {Value: !Ref IntakePolicy}
  PreparePolicy: {Value: !Ref PreparePolicy}
  ClassifyPolicy: {Value: !Ref ClassifyPolicy}
  TextPolicy: {Value: !Ref TextPolicy}
  DeliverPolicy: {Value: !Ref DeliverPolicy}
  ConsolePolicy: {Value: !Ref ConsolePolicy}
  KeyPolicy: {Condition: OwnKey, Description: "Every role needs it too.", Value: !Ref KeyPolicy}
